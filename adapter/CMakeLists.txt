hivelink_add_subdirectories(model metastore arrow expr memory hive embedded jdbc sql plan partitions compat all)

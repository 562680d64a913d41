foreach(module model metastore arrow expr memory hive embedded jdbc sql plan partitions compat all)
  add_subdirectory(${module})
endforeach()

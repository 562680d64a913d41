find_package(GTest REQUIRED)

hivelink_add_subdirectories(support core typemap conf expr arrow catalog jdbc thrift security sql plan partitions compat
                            fuzz interop)

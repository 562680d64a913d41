hivelink_library(metastore
  SOURCES src/catalog_checks.cpp src/metastore_rules.cpp src/parameters.cpp src/partition_filter.cpp
          src/partition_scheme.cpp src/partition_value.cpp
  PUBLIC hivelink::model)

hivelink_library(partitions
  SOURCES src/listing.cpp src/named_partitions.cpp src/partitioned_table.cpp src/sync.cpp
  PUBLIC hivelink::model
  PRIVATE hivelink::metastore)

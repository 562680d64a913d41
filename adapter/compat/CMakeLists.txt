hivelink_library(compat
  SOURCES src/compat.cpp src/object_probes.cpp src/partition_probes.cpp src/probe.cpp src/table_probes.cpp
          src/text_probes.cpp
  PUBLIC hivelink::hive)

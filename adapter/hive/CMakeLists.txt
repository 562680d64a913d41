hivelink_library(hive
  SOURCES src/file_guard.cpp src/file_survey.cpp src/generic_layout.cpp src/hive_catalog.cpp src/hive_layout.cpp
          src/hive_partitions.cpp src/hive_statistics.cpp src/hive_tables.cpp src/occupancy.cpp src/record_codec.cpp
          src/record_warnings.cpp src/stray_partitions.cpp src/translation.cpp src/write_watch.cpp
  PUBLIC hivelink::metastore)

hivelink_library(typemap
  SOURCES src/data_type.cpp src/hive_type.cpp src/type_mapping.cpp src/type_parser.cpp
  PUBLIC hivelink::core)

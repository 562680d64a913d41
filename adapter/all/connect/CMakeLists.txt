hivelink_library(connect SOURCES src/connect.cpp PUBLIC hivelink::hive hivelink::conf hivelink::thrift)

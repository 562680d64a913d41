hivelink_library(memory SOURCES src/in_memory_catalog.cpp PUBLIC hivelink::model PRIVATE hivelink::metastore)

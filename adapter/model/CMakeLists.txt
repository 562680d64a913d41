hivelink_library(model
  SOURCES src/catalog.cpp src/catalog_factory.cpp src/column_index.cpp src/partition.cpp src/storage.cpp src/table.cpp
  PUBLIC hivelink::typemap)

add_subdirectory(connect)

hivelink_library(all
  SOURCES src/builtin_catalogs.cpp
  PUBLIC hivelink::arrow hivelink::compat hivelink::connect hivelink::embedded hivelink::jdbc hivelink::memory
         hivelink::partitions hivelink::plan hivelink::sql)

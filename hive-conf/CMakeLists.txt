hivelink_library(conf
  SOURCES src/endpoint.cpp
  PUBLIC hivelink::core)

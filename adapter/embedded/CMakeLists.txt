find_package(SQLite3 REQUIRED GLOBAL)
# One shared library fewer to load when the command starts.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json GLOBAL)

hivelink_library(embedded
  SOURCES src/local_metastore.cpp src/memory_store.cpp src/record_json.cpp src/sqlite.cpp src/sqlite_store.cpp
          src/warehouse.cpp
  PUBLIC hivelink::metastore
  PRIVATE SQLite::SQLite3 Boost::json)

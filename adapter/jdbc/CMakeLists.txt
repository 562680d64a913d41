# Only the headers of the two client libraries are needed here: they are loaded when a catalog is first opened.
pkg_check_modules(JDBC_CLIENTS REQUIRED libpq libmariadb)

hivelink_library(jdbc
  SOURCES src/connection.cpp src/jdbc_catalog.cpp src/jdbc_url.cpp src/mysql_connection.cpp src/mysql_schema.cpp
          src/postgres_connection.cpp src/postgres_schema.cpp src/schema_reader.cpp
  PUBLIC hivelink::model)
target_include_directories(hivelink_jdbc SYSTEM PRIVATE ${JDBC_CLIENTS_INCLUDE_DIRS})

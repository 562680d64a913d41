find_program(HIVELINK_THRIFT_COMPILER thrift REQUIRED)
find_path(HIVELINK_THRIFT_INCLUDE_DIR thrift/Thrift.h REQUIRED)

set(generated_dir ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_types ${generated_dir}/metastore_types.cpp)
set(generated_service ${generated_dir}/ThriftHiveMetastore.cpp)
add_custom_command(
  OUTPUT ${generated_types} ${generated_service} ${generated_dir}/metastore_types.h
         ${generated_dir}/ThriftHiveMetastore.h
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated_dir}
  COMMAND ${HIVELINK_THRIFT_COMPILER} --gen cpp:moveable_types,no_skeleton,no_default_operators,no_ostream_operators
          -out ${generated_dir} ${CMAKE_CURRENT_SOURCE_DIR}/idl/metastore.thrift
  DEPENDS idl/metastore.thrift
  VERBATIM)
add_custom_target(hivelink_thrift_sources DEPENDS ${generated_types} ${generated_service})
# Most of this code is never called, and sections let the linker drop it. The service only frames each call.
set_source_files_properties(${generated_types} PROPERTIES COMPILE_OPTIONS "-w;-ffunction-sections;-fdata-sections")
set_source_files_properties(${generated_service} PROPERTIES COMPILE_OPTIONS "-w;-ffunction-sections;-fdata-sections;-O0")

hivelink_library(thrift
  SOURCES ${generated_types} ${generated_service}
          src/caller.cpp src/connection.cpp src/constraints.cpp src/databases.cpp src/functions.cpp src/partitions.cpp
          src/pool.cpp src/read_back.cpp src/refusal.cpp src/server.cpp src/statistics.cpp src/tables.cpp
          src/wire_records.cpp
  PUBLIC hivelink::conf hivelink::metastore
  PRIVATE $<BUILD_INTERFACE:Boost::headers> ${thrift_library})
# A Thrift enum holds whatever 32 bits a server sends, and an alter must send them back.
target_compile_options(hivelink_thrift PRIVATE -fno-strict-enums -fno-sanitize=enum)
add_dependencies(hivelink_thrift hivelink_thrift_sources)
target_include_directories(hivelink_thrift PRIVATE src)
target_include_directories(hivelink_thrift SYSTEM PRIVATE ${generated_dir} ${HIVELINK_THRIFT_INCLUDE_DIR})

add_subdirectory(src/transport)

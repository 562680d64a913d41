option(HIVELINK_FUZZ "Link the fuzz targets with libFuzzer; needs Clang" OFF)
add_custom_target(fuzzers)

# hivelink_fuzzer(NAME LIBRARY...) makes NAME_fuzzer from NAME_fuzzer.cpp, whose first inputs are in seeds/NAME/.
# Without libFuzzer it is a test that runs those inputs once.
function(hivelink_fuzzer name)
  set(target ${name}_fuzzer)
  add_executable(${target} ${target}.cpp)
  hivelink_compile_settings(${target})
  target_link_libraries(${target} PRIVATE ${ARGN})
  add_dependencies(fuzzers ${target})
  if(HIVELINK_FUZZ)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${target} PRIVATE fuzz_replay)
    add_test(NAME ${name}_seeds COMMAND ${target} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
endfunction()

add_library(fuzz_replay STATIC replay.cpp)
hivelink_compile_settings(fuzz_replay)

hivelink_fuzzer(sql hivelink::sql)
hivelink_fuzzer(type hivelink::typemap)
hivelink_fuzzer(conf hivelink::conf hivelink_test_support)
hivelink_fuzzer(sasl hivelink::thrift)
target_include_directories(sasl_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/thrift/src)

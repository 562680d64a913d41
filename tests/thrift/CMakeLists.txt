add_library(thrift_test_support STATIC fixture.cpp loopback.cpp)
hivelink_compile_settings(thrift_test_support)
target_compile_options(thrift_test_support PRIVATE -O0)
target_include_directories(thrift_test_support SYSTEM PRIVATE ${HIVELINK_THRIFT_INCLUDE_DIR})
target_link_libraries(thrift_test_support PUBLIC hivelink::hive hivelink::thrift hivelink_test_support GTest::gmock
                      PRIVATE ${thrift_library})

hivelink_test(thrift
  SOURCES batches_test.cpp connection_test.cpp kept_fields_test.cpp lost_reply_test.cpp metastore_test.cpp
  LIBRARIES thrift_test_support
  LABELS peers)
hivelink_test(failover SOURCES failover_test.cpp LIBRARIES thrift_test_support LABELS peers)

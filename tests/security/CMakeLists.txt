hivelink_test(security
  SOURCES kerberos_test.cpp layers_test.cpp secured.cpp transports_test.cpp
  LIBRARIES hivelink::hive hivelink::thrift hivelink_contract_core hivelink_test_support
  LABELS peers)
target_include_directories(security_test PRIVATE ${PROJECT_SOURCE_DIR}/thrift/src)
# The suppressions in ../leaks.supp need stacks that reach through system libraries.
set_tests_properties(security PROPERTIES ENVIRONMENT ASAN_OPTIONS=fast_unwind_on_malloc=0)

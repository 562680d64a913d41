hivelink_test(core SOURCES core_test.cpp LIBRARIES hivelink::core)

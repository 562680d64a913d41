hivelink_test(jdbc SOURCES jdbc_test.cpp LIBRARIES hivelink::jdbc hivelink_test_support LABELS peers)

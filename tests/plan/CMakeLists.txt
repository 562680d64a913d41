hivelink_test(plan SOURCES plan_test.cpp LIBRARIES hivelink::plan hivelink::embedded hivelink_test_support)

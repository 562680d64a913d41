hivelink_test(arrow SOURCES arrow_test.cpp LIBRARIES hivelink::arrow)

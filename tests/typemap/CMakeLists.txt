hivelink_test(typemap SOURCES typemap_test.cpp LIBRARIES hivelink::model)

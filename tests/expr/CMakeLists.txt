hivelink_test(expr SOURCES behaviour_test.cpp flink_answers_test.cpp LIBRARIES hivelink::expr)

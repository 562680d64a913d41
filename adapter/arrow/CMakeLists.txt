hivelink_library(arrow SOURCES src/arrow_format.cpp src/from_arrow.cpp src/to_arrow.cpp PUBLIC hivelink::model)

# Run by test_flink.py, which looks for it beside the hivelink command.
add_executable(interop_library_side library_side.cpp)
hivelink_compile_settings(interop_library_side)
target_compile_options(interop_library_side PRIVATE -O0)
target_link_libraries(interop_library_side PRIVATE hivelink::hive hivelink::thrift)
set_target_properties(interop_library_side PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

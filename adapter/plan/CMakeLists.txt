hivelink_library(plan
  SOURCES src/apply_plan.cpp src/conversion.cpp src/differences.cpp src/export_catalog.cpp src/export_files.cpp
          src/file_formats.cpp src/json_records.cpp src/make_plan.cpp src/reconcile.cpp src/refusals.cpp
          src/statements.cpp
  PUBLIC hivelink::sql
  PRIVATE hivelink::embedded $<BUILD_INTERFACE:Boost::headers> ${boost_json_library})

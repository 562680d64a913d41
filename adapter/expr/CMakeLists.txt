hivelink_library(
  expr
  SOURCES src/call.cpp
          src/cast_type.cpp
          src/collection_types.cpp
          src/expression.cpp
          src/from_clause.cpp
          src/functions.cpp
          src/grouping.cpp
          src/literals.cpp
          src/parser.cpp
          src/printer.cpp
          src/query_parser.cpp
          src/query_resolver.cpp
          src/resolver.cpp
          src/scalar_types.cpp
          src/signatures.cpp
          src/special_forms.cpp
          src/type_rules.cpp
  PUBLIC hivelink::model
  PRIVATE $<BUILD_INTERFACE:Boost::headers>)
# GCC raises this wrongly wherever a small_vector is moved.
target_compile_options(hivelink_expr PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)

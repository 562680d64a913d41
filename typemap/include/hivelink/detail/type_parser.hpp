#pragma once

#include "hivelink/data_type.hpp"
#include "hivelink/detail/token_cursor.hpp"
#include "hivelink/hive_type.hpp"

namespace hivelink::detail {

enum class TypeSyntax {
  ddl,     ///< What Flink's DDL and CAST accept.
  any,     ///< Those and the rest.
  stored,  ///< What Flink's own reader of stored types accepts.
};

/// Reads a Flink type with its NULL or NOT NULL. ROW field comments are kept.
[[nodiscard]] DataType parse_type(TokenCursor& cursor, TypeSyntax syntax);

/// Reads a type in Hive's DDL. Comments on struct fields, which a metastore cannot hold, are told to `warn`.
[[nodiscard]] HiveType parse_hive_type(TokenCursor& cursor, const WarningHandler& warn);

/// The same kind of nested type, with other fields.
[[nodiscard]] DataType with_fields(const DataType& type, std::vector<Field> fields);

/// The type without comments on its ROW fields, as Flink's DDL leaves it.
[[nodiscard]] DataType without_field_comments(const DataType& type);

}  // namespace hivelink::detail

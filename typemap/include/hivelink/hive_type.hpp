#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hivelink {

enum class HiveKind {
  void_type,
  boolean,
  tinyint,
  smallint,
  integer,
  bigint,
  float32,
  float64,
  decimal,
  string,
  character,
  varchar,
  binary,
  date,
  timestamp,
  timestamp_local_tz,
  interval_year_month,
  interval_day_time,
  array,
  map,
  structure,
  uniontype,
};

struct HiveField;

struct HiveType {
  HiveKind kind = HiveKind::void_type;
  int size = 0;  ///< A char's or varchar's length, or a decimal's precision.
  int scale = 0;
  std::vector<HiveField> fields;  ///< Named in a struct; otherwise the element, the key and value, or the choices.

  friend bool operator==(const HiveType& a, const HiveType& b);
};

struct HiveField {
  std::string name;
  HiveType type;

  friend bool operator==(const HiveField&, const HiveField&) = default;
};

/// As a metastore holds it: `struct<a b:int,c:decimal(10,2)>`.
[[nodiscard]] std::string to_string(const HiveType& type);
/// As Hive's DDL takes it, with field names in backticks.
[[nodiscard]] std::string to_ddl(const HiveType& type);

/// Parses what a metastore holds, or the same with spaces, capitals and backticks.
/// @throws SyntaxError, InvalidArgument, LimitExceeded
[[nodiscard]] HiveType parse_hive_type(std::string_view text);

}  // namespace hivelink

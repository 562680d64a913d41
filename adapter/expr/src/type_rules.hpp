#pragma once

#include <optional>

#include "hivelink/data_type.hpp"

// How types compare, convert and combine. Flink has two sets of rules: those of Calcite, its SQL library, for operators
// and the older functions, and its own for COALESCE, IFNULL, GREATEST, LEAST and the collection functions.
namespace hivelink::detail::expr {

inline bool is_null(const DataType& type) { return type.kind() == TypeKind::null; }
inline bool is_text(const DataType& type) { return type.kind() <= TypeKind::varchar; }
inline bool is_bytes(const DataType& type) {
  return type.kind() == TypeKind::binary || type.kind() == TypeKind::varbinary;
}
inline bool is_decimal(const DataType& type) { return type.kind() == TypeKind::decimal; }
inline bool is_integer(const DataType& type) {
  return type.kind() >= TypeKind::tinyint && type.kind() <= TypeKind::bigint;
}
inline bool is_exact(const DataType& type) { return is_decimal(type) || is_integer(type); }
inline bool is_approximate(const DataType& type) {
  return type.kind() == TypeKind::float32 || type.kind() == TypeKind::float64;
}
inline bool is_numeric(const DataType& type) { return is_exact(type) || is_approximate(type); }
inline bool is_timestamp(const DataType& type) {
  return type.kind() >= TypeKind::timestamp && type.kind() <= TypeKind::timestamp_ltz;
}
inline bool is_datetime(const DataType& type) {
  return type.kind() == TypeKind::date || type.kind() == TypeKind::time || is_timestamp(type);
}
inline bool is_interval(const DataType& type) { return type.kind() == TypeKind::interval; }
inline bool is_collection(const DataType& type) {
  return type.kind() == TypeKind::array || type.kind() == TypeKind::multiset;
}
inline bool is_constructed(const DataType& type) {
  return type.kind() >= TypeKind::array && type.kind() <= TypeKind::row;
}

/// The same kind of array, multiset, map or row, holding other types.
[[nodiscard]] DataType with_members(const DataType& type, std::vector<Field> members);

/// The nullable type as a CAST names it: the fields of a nullable ROW are nullable too.
[[nodiscard]] DataType with_nullable_fields(const DataType& type);

/// An exact number as the DECIMAL that holds it.
[[nodiscard]] DataType as_decimal(const DataType& type);
/// A DECIMAL for a result that may need more than 38 digits: it gives up scale, down to 6.
[[nodiscard]] DataType fitted_decimal(int precision, int scale);

[[nodiscard]] bool comparable(const DataType& a, const DataType& b);
/// True if CAST accepts the conversion.
[[nodiscard]] bool can_cast(const DataType& from, const DataType& to);
/// True if one of Flink's own functions converts an argument unasked.
[[nodiscard]] bool can_cast_implicitly(const DataType& from, const DataType& to);
/// True if such a conversion changes no value, so that Flink writes no CAST for it.
[[nodiscard]] bool needs_no_cast(const DataType& from, const DataType& to);

enum class Rules { calcite, flink };

/// The type that holds values of both, if there is one.
[[nodiscard]] std::optional<DataType> common_type(const DataType& a, const DataType& b, Rules rules);

}  // namespace hivelink::detail::expr

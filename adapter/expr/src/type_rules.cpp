#include "type_rules.hpp"

#include <algorithm>

namespace hivelink::detail::expr {
namespace {

constexpr int max_precision = 38;

bool is_boolean(const DataType& type) { return type.kind() == TypeKind::boolean; }
bool is_varying(const DataType& type) { return type.kind() == TypeKind::varchar || type.kind() == TypeKind::varbinary; }

bool same_family(const DataType& a, const DataType& b) {
  if (is_text(a)) return is_text(b);
  if (is_bytes(a)) return is_bytes(b);
  if (is_numeric(a)) return is_numeric(b);
  if (is_timestamp(a)) return is_timestamp(b);
  return a.kind() == b.kind() && (!is_interval(a) || a.interval_from() == b.interval_from());
}

template <typename Predicate>
bool all_members(const DataType& a, const DataType& b, Predicate holds) {
  return a.kind() == b.kind() && std::ranges::equal(a.fields(), b.fields(), holds, &Field::type, &Field::type);
}

// The conversions that Flink allows between the members of arrays, maps and rows.
bool can_cast_member(const DataType& from, const DataType& to) {
  if (is_null(from) || is_text(to) || (same_family(from, to) && !is_constructed(from))) return true;
  if (is_constructed(from) || is_constructed(to)) return all_members(from, to, can_cast_member);
  if (is_text(from)) return !is_interval(to);
  if (is_numeric(to)) return is_boolean(from) || (is_interval(from) && is_exact(to));
  if (is_boolean(to)) return is_integer(from);
  if (is_timestamp(to)) return is_datetime(from);
  if (is_datetime(to)) return is_timestamp(from);
  if (is_interval(to)) return is_exact(from);
  return is_bytes(to) && from.kind() == TypeKind::raw;
}

DataType common_string(const DataType& a, const DataType& b) {
  const int length = std::max(a.length(), b.length());
  const bool varying = is_varying(a) || is_varying(b) || a.length() != b.length();
  if (is_text(a)) return varying ? DataType::varchar(length) : DataType::character(length);
  return varying ? DataType::varbinary(length) : DataType::binary(length);
}

DataType common_exact(const DataType& a, const DataType& b) {
  if (is_integer(a) && is_integer(b)) return a.kind() > b.kind() ? a : b;
  const DataType x = as_decimal(a);
  const DataType y = as_decimal(b);
  const int whole = std::max(x.precision() - x.scale(), y.precision() - y.scale());
  const int scale = std::min(std::max(x.scale(), y.scale()), max_precision - whole);
  return DataType::decimal(whole + scale, scale);
}

DataType common_number(const DataType& a, const DataType& b, Rules rules) {
  if (is_exact(a) && is_exact(b)) return common_exact(a, b);
  if (is_decimal(b) || (is_decimal(a) && rules == Rules::calcite)) return DataType::float64();
  if (is_exact(a) || is_exact(b)) return is_exact(a) ? b : a;
  // Calcite takes FLOAT and DOUBLE to be equally precise, and keeps the first.
  return rules == Rules::calcite || a.kind() > b.kind() ? a : b;
}

DataType common_timestamp(const DataType& a, const DataType& b, Rules rules) {
  const int precision = std::max(a.precision(), b.precision());
  const TypeKind kind = rules == Rules::flink            ? std::max(a.kind(), b.kind())
                        : a.precision() == b.precision() ? a.kind()
                                                         : b.kind();
  return kind == TypeKind::timestamp ? DataType::timestamp(precision) : DataType::timestamp_ltz(precision);
}

std::optional<DataType> common_members(const DataType& a, const DataType& b, Rules rules) {
  if (a.fields().size() != b.fields().size()) return std::nullopt;
  std::vector<Field> members;
  for (std::size_t i = 0; i < a.fields().size(); ++i) {
    auto member = common_type(a.fields()[i].type, b.fields()[i].type, rules);
    if (!member) return std::nullopt;
    members.push_back({a.fields()[i].name, std::move(*member)});
  }
  return with_members(a, std::move(members));
}

std::optional<DataType> common_values(const DataType& a, const DataType& b, Rules rules) {
  // Calcite finds no type for a collection that comes after a NULL.
  if (rules == Rules::calcite && is_null(a) && is_collection(b)) return std::nullopt;
  if (is_null(a) || is_null(b)) return is_null(a) ? b : a;
  if (!same_family(a, b)) {
    if (rules == Rules::calcite) return std::nullopt;
    if (is_datetime(a) && b.kind() == TypeKind::timestamp) return a;
    if (is_datetime(b) && a.kind() == TypeKind::timestamp) return b;
    return std::nullopt;
  }
  if (is_text(a) || is_bytes(a)) return common_string(a, b);
  if (is_numeric(a)) return common_number(a, b, rules);
  if (is_timestamp(a)) return common_timestamp(a, b, rules);
  if (is_constructed(a)) return common_members(a, b, rules);
  if (a.kind() == TypeKind::time) return a.precision() > b.precision() ? a : b;
  return a.not_null() == b.not_null() ? std::optional(a) : std::nullopt;
}

}  // namespace

DataType with_members(const DataType& type, std::vector<Field> members) {
  const auto rebuilt = [&] {
    switch (type.kind()) {
      case TypeKind::array: return DataType::array(members[0].type);
      case TypeKind::multiset: return DataType::multiset(members[0].type);
      case TypeKind::map: return DataType::map(members[0].type, members[1].type);
      default: return DataType::row(std::move(members));
    }
  };
  return rebuilt().with_nullable(type.nullable());
}

DataType with_nullable_fields(const DataType& type) {
  if (type.kind() != TypeKind::row) return type.with_nullable(true);
  std::vector<Field> fields;
  for (const Field& field : type.fields()) fields.push_back({field.name, with_nullable_fields(field.type)});
  return DataType::row(std::move(fields));
}

DataType as_decimal(const DataType& type) {
  switch (type.kind()) {
    case TypeKind::tinyint: return DataType::decimal(3, 0);
    case TypeKind::smallint: return DataType::decimal(5, 0);
    case TypeKind::integer: return DataType::decimal(10, 0);
    case TypeKind::bigint: return DataType::decimal(19, 0);
    default: return type;
  }
}

DataType fitted_decimal(int precision, int scale) {
  if (precision <= max_precision) return DataType::decimal(precision, scale);
  return DataType::decimal(max_precision, std::max(max_precision - (precision - scale), std::min(scale, 6)));
}

bool comparable(const DataType& a, const DataType& b) {
  if (a.kind() == TypeKind::row || b.kind() == TypeKind::row) return all_members(a, b, comparable);
  if (is_null(a) || is_null(b) || same_family(a, b)) return true;
  const DataType& other = is_text(a) ? b : a;
  return (is_text(a) || is_text(b)) &&
         (is_numeric(other) || is_boolean(other) || is_datetime(other) || is_interval(other));
}

bool can_cast(const DataType& from, const DataType& to) {
  // Flink gives this cast the type of a MULTISET.
  if (is_collection(from) && is_collection(to) && from.element().kind() == TypeKind::row && is_text(to.element()))
    return false;
  if (is_constructed(from) || is_constructed(to) || is_null(from) || from.kind() == TypeKind::raw) {
    return can_cast_member(from, to);
  }
  if (is_text(from) || is_text(to) || same_family(from, to)) return to.kind() != TypeKind::raw;
  if (is_numeric(to)) return is_boolean(from) || is_timestamp(from) || (is_interval(from) && is_exact(to));
  if (is_boolean(to)) return is_numeric(from);
  if (is_timestamp(to)) return is_numeric(from) || is_bytes(from) || is_datetime(from);
  if (is_datetime(to)) return is_bytes(from) || is_timestamp(from);
  return is_interval(to) && is_exact(from);
}

bool can_cast_implicitly(const DataType& from, const DataType& to) {
  if (from.nullable() && !to.nullable()) return false;
  if (is_null(from)) return true;
  if (is_constructed(from)) return all_members(from, to, can_cast_implicitly);
  if (is_text(from) || is_bytes(from)) return same_family(from, to) && (is_varying(to) || !is_varying(from));
  if (is_numeric(from) && is_numeric(to)) {
    if (is_decimal(to) || is_decimal(from)) return is_decimal(to) || is_approximate(to);
    return from.kind() <= to.kind();
  }
  return same_family(from, to) || (from.kind() == TypeKind::timestamp && is_datetime(to));
}

bool needs_no_cast(const DataType& from, const DataType& to) {
  if (from.nullable() && !to.nullable()) return false;
  if (is_constructed(from)) return all_members(from, to, needs_no_cast);
  if (is_varying(to) && same_family(from, to)) return from.length() <= to.length();
  return from.kind() == TypeKind::time ? to.kind() == TypeKind::time : from.not_null() == to.not_null();
}

std::optional<DataType> common_type(const DataType& a, const DataType& b, Rules rules) {
  auto common = common_values(a, b, rules);
  if (common && common->kind() == TypeKind::time && rules == Rules::flink) common = DataType::time(0);
  return common ? std::optional(common->with_nullable(a.nullable() || b.nullable())) : std::nullopt;
}

}  // namespace hivelink::detail::expr

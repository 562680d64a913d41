#include "hivelink/type_mapping.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "hive_limits.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink {
namespace {

struct SameType {
  TypeKind flink;
  HiveKind hive;
  DataType (*make)();
};

constexpr auto same_types = std::to_array<SameType>({
    {TypeKind::boolean, HiveKind::boolean, DataType::boolean},
    {TypeKind::tinyint, HiveKind::tinyint, DataType::tinyint},
    {TypeKind::smallint, HiveKind::smallint, DataType::smallint},
    {TypeKind::integer, HiveKind::integer, DataType::integer},
    {TypeKind::bigint, HiveKind::bigint, DataType::bigint},
    {TypeKind::float32, HiveKind::float32, DataType::float32},
    {TypeKind::float64, HiveKind::float64, DataType::float64},
    {TypeKind::date, HiveKind::date, DataType::date},
});

// Where in a column a walk is, such as `order.items[].at`.
class ColumnPath {
 public:
  explicit ColumnPath(std::string_view column) : column_(column) {}

  template <typename Visit>
  auto inside(std::string_view step, Visit visit) {
    const std::size_t length = path_.size();
    if (column_.size() + length != 0 && !step.starts_with('[')) path_ += '.';
    path_ += step;
    auto result = visit();
    path_.resize(length);
    return result;
  }

  [[nodiscard]] Diagnostic say(std::string_view message, std::string hint) const {
    const std::string place = column_.empty() && path_.empty()
                                  ? ""
                                  : fmt::format("{} `{}{}`: ", column_.empty() ? "field" : "column", column_, path_);
    return {.message = place + std::string(message), .hint = std::move(hint), .column = std::string(column_)};
  }

 private:
  std::string_view column_;
  std::string path_;  // Below the column.
};

// What Hive's reader of stored types takes as part of a name.
bool is_hive_field_name(std::string_view name) {
  if (detail::trim(name).size() != name.size()) return false;
  while (!name.empty()) {
    const auto [c, bytes] = detail::first_code_point(name);
    const bool allowed = detail::is_letter_or_digit(c) || c == '_' || c == '.' || c == ' ' || c == '$';
    if (!allowed || c > 0xFFFF) return false;
    name.remove_prefix(bytes);
  }
  return true;
}

class HiveMapper {
 public:
  HiveMapper(std::string_view column, Widen widen, const WarningHandler& warn)
      : path_(column), widen_(widen), warn_(warn) {}

  HiveType map(const DataType& type) {
    for (const SameType& same : same_types) {
      if (same.flink == type.kind()) return {same.hive};
    }
    switch (type.kind()) {
      case TypeKind::character: return text(type, HiveKind::character, hive_char_limit);
      case TypeKind::varchar:
        if (type.length() == DataType::max_length) return {HiveKind::string};
        return text(type, HiveKind::varchar, hive_varchar_limit);
      case TypeKind::binary:
      case TypeKind::varbinary:
        if (type.kind() == TypeKind::varbinary && type.length() == DataType::max_length) return {HiveKind::binary};
        return widened(type, HiveKind::binary, "Hive's binary has no length", "BYTES");
      case TypeKind::decimal: return {HiveKind::decimal, type.precision(), type.scale()};
      case TypeKind::timestamp:
        if (type.precision() == 9) return {HiveKind::timestamp};
        return widened(type, HiveKind::timestamp, "Hive timestamps have nanosecond precision", "TIMESTAMP(9)");
      case TypeKind::array: return {.kind = HiveKind::array, .fields = list(child("[]", type.fields()[0]))};
      case TypeKind::map: return key_and_value(type);
      case TypeKind::row: return structure(type);
      case TypeKind::timestamp_ltz:
      case TypeKind::timestamp_tz: refuse(type, "Flink maps no zoned timestamp to Hive; declare it as TIMESTAMP(9)");
      case TypeKind::time: refuse(type, "Hive has no time of day; declare it as STRING, or as an INT of milliseconds");
      case TypeKind::multiset: refuse(type, "Hive has no multiset; declare it as a MAP from element to INT");
      case TypeKind::interval: refuse(type, "Hive stores no intervals; declare it as a BIGINT");
      default: refuse(type, "Hive has no such type; declare it as BYTES, or use a generic table");
    }
  }

 private:
  // An initializer list would copy the whole subtree at each level.
  template <typename... Fields>
  static std::vector<HiveField> list(Fields... fields) {
    std::vector<HiveField> result;
    (result.push_back(std::move(fields)), ...);
    return result;
  }

  [[noreturn]] void refuse(const DataType& type, std::string hint) const {
    const std::string shown = to_string(type.with_nullable(true));
    throw UnsupportedType(path_.say(fmt::format("a Hive table cannot store {}", shown), std::move(hint)));
  }

  void warn(std::string_view message) const {
    if (warn_) warn_(path_.say(message, {}));
  }

  HiveType widened(const DataType& type, HiveKind wider, std::string_view limit, std::string_view fix) {
    if (widen_ == Widen::no) refuse(type, fmt::format("{}; declare it as {}, or pass --widen", limit, fix));
    warn(fmt::format("widened {} to {}", to_string(type.with_nullable(true)), to_string(HiveType{wider})));
    return {wider};
  }

  HiveType text(const DataType& type, HiveKind kind, int limit) {
    if (type.length() == 0) refuse(type, "the length must be at least 1");
    if (type.length() <= limit) return {kind, type.length()};
    const std::string_view name = kind == HiveKind::character ? "char" : "varchar";
    return widened(type, HiveKind::string, fmt::format("Hive's {} holds at most {} characters", name, limit), "STRING");
  }

  HiveField child(std::string_view step, const Field& field) {
    return path_.inside(step, [&] {
      HiveField result{field.name, map(field.type)};
      if (!field.type.nullable()) warn("Hive cannot keep NOT NULL inside a nested type; it is stored as nullable");
      if (!field.comment.empty()) warn("Hive cannot keep a comment inside a nested type; it is not stored");
      return result;
    });
  }

  HiveType key_and_value(const DataType& type) {
    HiveField key = child("key", type.fields()[0]);
    if (key.type.kind >= HiveKind::array) refuse(type, "the keys of a Hive map are primitive; use an ARRAY of ROWs");
    return {.kind = HiveKind::map, .fields = list(std::move(key), child("value", type.fields()[1]))};
  }

  HiveType structure(const DataType& type) {
    if (type.fields().empty()) refuse(type, "a Hive struct needs at least one field");
    HiveType result{HiveKind::structure};
    std::set<std::string> names;
    for (const Field& field : type.fields()) {
      const auto refuse_name = [&](std::string hint) {
        const std::string name = detail::quote_identifier(field.name);
        throw UnsupportedType(path_.say(fmt::format("a Hive struct cannot have the field {}", name), std::move(hint)));
      };
      if (!is_hive_field_name(field.name)) {
        refuse_name("Hive reads back only letters, digits, _, $, dots and inner spaces in a field's name; rename it");
      }
      if (!names.insert(detail::to_lower(field.name)).second) {
        refuse_name("Hive ignores case in field names, and another field has this one; rename it");
      }
      result.fields.push_back(child(field.name, field));
    }
    return result;
  }

  ColumnPath path_;
  Widen widen_;
  const WarningHandler& warn_;
};

DataType map_to_flink(const HiveType& type, ColumnPath& path) {
  for (const SameType& same : same_types) {
    if (same.hive == type.kind) return same.make();
  }
  const auto child = [&](std::string_view step, const HiveField& field) {
    return path.inside(step, [&] { return map_to_flink(field.type, path); });
  };
  switch (type.kind) {
    case HiveKind::string: return DataType::string();
    case HiveKind::character: return DataType::character(type.size);
    case HiveKind::varchar: return DataType::varchar(type.size);
    case HiveKind::binary: return DataType::bytes();
    case HiveKind::decimal: return DataType::decimal(type.size, type.scale);
    case HiveKind::timestamp: return DataType::timestamp(9);
    case HiveKind::void_type: return {};
    case HiveKind::array: return DataType::array(child("[]", type.fields.at(0)));
    case HiveKind::map: return DataType::map(child("key", type.fields.at(0)), child("value", type.fields.at(1)));
    case HiveKind::structure: {
      std::vector<Field> fields;
      fields.reserve(type.fields.size());
      for (const HiveField& field : type.fields) fields.push_back({field.name, child(field.name, field)});
      return DataType::row(std::move(fields));
    }
    default:
      throw UnsupportedType(path.say(fmt::format("Hive's {} has no Flink form", to_string(type)),
                                     "Flink cannot read this column; change its type with Hive"));
  }
}

}  // namespace

HiveType to_hive(const DataType& type, std::string_view column, Widen widen, const WarningHandler& warn) {
  return HiveMapper(column, widen, warn).map(type);
}

DataType to_flink(const HiveType& type, std::string_view column) {
  ColumnPath path(column);
  return map_to_flink(type, path);
}

}  // namespace hivelink

#include "hivelink/detail/catalog_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hivelink/detail/text.hpp"
#include "partition_value.hpp"

namespace hivelink::detail {
namespace {

std::optional<StatisticsKind> statistics_kind(TypeKind kind) {
  switch (kind) {
    case TypeKind::boolean: return StatisticsKind::boolean;
    case TypeKind::tinyint:
    case TypeKind::smallint:
    case TypeKind::integer:
    case TypeKind::bigint: return StatisticsKind::integer;
    case TypeKind::float32:
    case TypeKind::float64: return StatisticsKind::floating;
    case TypeKind::decimal: return StatisticsKind::decimal;
    case TypeKind::character:
    case TypeKind::varchar: return StatisticsKind::string;
    case TypeKind::binary:
    case TypeKind::varbinary: return StatisticsKind::binary;
    case TypeKind::date: return StatisticsKind::date;
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz: return StatisticsKind::timestamp;
    default: return std::nullopt;
  }
}

bool bound_fits(const StatisticsBound& bound, StatisticsKind kind) {
  if (const auto* digits = std::get_if<std::string>(&bound)) {
    return kind == StatisticsKind::decimal && comparable_value(*digits, TypeKind::decimal);
  }
  if (std::holds_alternative<double>(bound)) return kind == StatisticsKind::floating;
  return std::holds_alternative<std::monostate>(bound) || kind == StatisticsKind::integer ||
         kind == StatisticsKind::date || kind == StatisticsKind::timestamp;
}

/// False if a figure is set that this kind does not have, and that a metastore would therefore drop.
bool figures_fit(const ColumnStatistics& s) {
  const bool is_boolean = s.kind == StatisticsKind::boolean;
  const bool is_binary = s.kind == StatisticsKind::binary;
  return bound_fits(s.min, s.kind) && bound_fits(s.max, s.kind) &&
         (is_boolean || (s.true_count == 0 && s.false_count == 0)) &&
         (s.distinct_count == 0 || (!is_boolean && !is_binary)) &&
         (is_binary || s.kind == StatisticsKind::string || (s.max_length == 0 && s.average_length == 0));
}

}  // namespace

std::string flink_key_name(const PrimaryKey& key) { return fmt::format("PK_{}", fmt::join(key.columns, "_")); }

void check_still_table_or_view(const Table& before, const Table& after) {
  if (before.view.has_value() == after.view.has_value()) return;
  throw InvalidArgument("an alter cannot turn a table into a view, or a view into a table",
                        "drop it and create it anew");
}

void check_function(const Function& function) {
  if (trim(function.class_name).empty()) throw InvalidArgument("a function needs a class name");
  if (std::ranges::any_of(function.resources, [](const Resource& resource) { return trim(resource.uri).empty(); })) {
    throw InvalidArgument("a function's resource needs a URI");
  }
}

void check_statistics(const TableStatistics& statistics) {
  for (const auto& figure :
       {statistics.row_count, statistics.file_count, statistics.total_size, statistics.raw_data_size}) {
    if (figure.value_or(0) < 0) throw InvalidArgument("statistics cannot be negative", "leave an unknown figure unset");
  }
}

void check_statistics(const std::string& column, const DataType* type, const ColumnStatistics& statistics) {
  const auto refuse = [&](const std::string& why) {
    throw InvalidArgument({.message = fmt::format("column {}: {}", quote_identifier(column), why), .column = column});
  };
  if (type == nullptr) refuse("the table has no such column to keep statistics for");
  if (statistics_kind(type->kind()) != statistics.kind)
    refuse("statistics of this kind do not fit " + to_string(*type));
  if (!figures_fit(statistics)) refuse("the statistics hold a figure that does not fit " + to_string(*type));
}

}  // namespace hivelink::detail

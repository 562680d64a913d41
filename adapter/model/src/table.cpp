#include "hivelink/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hivelink/detail/column_index.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"
#include "hivelink/limits.hpp"

namespace hivelink {
namespace {

using detail::ColumnIndex;
using detail::quote_identifier;

[[noreturn]] void refuse(const std::string& column, std::string_view problem, std::string hint = {}) {
  throw InvalidArgument(Diagnostic{.message = fmt::format("column {}: {}", quote_identifier(column), problem),
                                   .hint = std::move(hint),
                                   .column = column});
}

bool has_zero_length(const DataType& type) {
  const TypeKind kind = type.kind();
  if (kind == TypeKind::character || kind == TypeKind::varchar || kind == TypeKind::binary ||
      kind == TypeKind::varbinary) {
    return type.length() == 0;
  }
  return std::ranges::any_of(type.fields(), [](const Field& field) { return has_zero_length(field.type); });
}

void check_columns(const Table& table) {
  std::map<std::string_view, const Column*> metadata_keys;
  for (const Column& column : table.columns) {
    if (std::ranges::all_of(column.name, detail::is_space)) refuse(column.name, "a name cannot be blank");
    if (has_zero_length(column.type)) {
      refuse(column.name, fmt::format("{} cannot be stored", to_string(column.type)), "CAST it to a longer type");
    }
    if ((column.kind == ColumnKind::computed) == column.expression.empty()) {
      refuse(column.name, "a column has an expression if, and only if, it is computed");
    }
    if (column.kind != ColumnKind::metadata) continue;
    const std::string& key = column.metadata_key.empty() ? column.name : column.metadata_key;
    if (const auto [earlier, added] = metadata_keys.emplace(key, &column); !added) {
      const std::string other = quote_identifier(earlier->second->name);
      refuse(column.name, fmt::format("{} already reads the metadata key {}", other, detail::quote_string(key)),
             fmt::format("make this a computed column: {} AS {}", quote_identifier(column.name), other));
    }
  }
}

std::size_t position_of(const std::string& name, std::string_view role, const Table& table, const ColumnIndex& index) {
  const auto position = index.position(name);
  if (!position) {
    refuse(name, fmt::format("the {} names it, but the table has no such column", role),
           detail::suggest_column(name, table.columns));
  }
  return *position;
}

void check_distinct(const std::vector<std::string>& names, std::string_view role) {
  if (names.size() < 2) return;
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) refuse(name, fmt::format("the {} names it twice", role));
  }
}

bool is_rowtime_type(const DataType& type) {
  return (type.kind() == TypeKind::timestamp || type.kind() == TypeKind::timestamp_ltz) && type.precision() <= 3;
}

void check_watermark(const Watermark& watermark, const Column& column) {
  if (!is_rowtime_type(column.type)) {
    refuse(column.name, fmt::format("a watermark cannot be defined on {}", to_string(column.type)),
           "event time is a TIMESTAMP(p) or TIMESTAMP_LTZ(p) with p from 0 to 3");
  }
  if (column.expression == "PROCTIME()") {
    refuse(column.name, "a watermark cannot be defined on processing time", "use a column that holds event time");
  }
  if (!is_rowtime_type(watermark.type) || watermark.type.kind() != column.type.kind()) {
    refuse(column.name,
           fmt::format("it is a {}, but its watermark is a {}", to_string(column.type), to_string(watermark.type)),
           "a watermark has its column's kind of timestamp, with a precision from 0 to 3");
  }
}

}  // namespace

std::string to_string(const ObjectPath& path) {
  std::string text;
  detail::append_identifier(text, path.database);
  detail::append_identifier(text += '.', path.name);
  return text;
}

bool operator==(const Column& a, const Column& b) {
  return a.name == b.name && a.type == b.type && a.comment == b.comment && a.kind == b.kind &&
         a.metadata_key == b.metadata_key && a.is_virtual == b.is_virtual && a.expression == b.expression;
}

const Column* Table::find_column(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

bool is_hive_compatible(const Table& table) {
  const auto says = [&](std::string_view key, std::string_view value) {
    const auto option = table.options.find(key);
    return option != table.options.end() && detail::iequals(option->second, value);
  };
  return says("connector", "hive") || says("is_generic", "false");
}

void validate(Table& table) {
  if (table.columns.size() > limits::columns) {
    throw LimitExceeded(fmt::format("a table has at most {} columns", limits::columns));
  }
  const ColumnIndex index(table.columns);
  if (const Column* twice = index.repeated()) refuse(twice->name, "an earlier column has this name");
  check_columns(table);

  if (table.primary_key) {
    if (table.primary_key->columns.empty()) throw InvalidArgument("a primary key needs at least one column");
    check_distinct(table.primary_key->columns, "primary key");
    for (const std::string& name : table.primary_key->columns) {
      Column& column = table.columns[position_of(name, "primary key", table, index)];
      if (column.kind != ColumnKind::physical) refuse(name, "a primary key can only have physical columns");
      column.type = column.type.not_null();
    }
  }
  check_distinct(table.partition_keys, "partition key");
  for (const std::string& name : table.partition_keys) {
    if (table.columns[position_of(name, "partition key", table, index)].kind != ColumnKind::physical) {
      refuse(name, "a partition key must be a physical column");
    }
  }
  if (table.watermark) {
    check_watermark(*table.watermark, table.columns[position_of(table.watermark->column, "watermark", table, index)]);
  }
}

}  // namespace hivelink

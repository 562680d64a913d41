#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "hivelink/detail/catalog_checks.hpp"
#include "hivelink/detail/column_index.hpp"
#include "hivelink/detail/text.hpp"
#include "layouts.hpp"

namespace hivelink::detail {
namespace {

constexpr std::string_view flink_prefix = "flink.";
constexpr std::string_view schema_prefix = "flink.schema.";
constexpr std::string_view old_schema_prefix = "flink.generic.table.schema.";  // Flink 1.10
constexpr std::string_view partition_prefix = "flink.partition.keys.";
constexpr std::string_view stored_comment_key = "flink.comment";

/// True for a key, less `flink.`, that Flink reads as part of the table's definition and not as an option.
bool is_reserved(std::string_view key) {
  constexpr auto whole = std::to_array<std::string_view>(
      {comment_key, is_generic_key, "snapshot", "definition-query", "freshness-interval", "freshness-unit",
       "logical-refresh-mode", "refresh-mode", "refresh-status", "refresh-handler-desc", "refresh-handler-bytes"});
  const auto under = [&](std::string_view prefix) { return key.starts_with(prefix.substr(flink_prefix.size())); };
  return under(schema_prefix) || under(old_schema_prefix) || under(partition_prefix) ||
         std::ranges::find(whole, key) != whole.end();
}

/// `3.data-type` is attribute `data-type` of item 3.
struct Indexed {
  std::size_t index = 0;
  std::string_view attribute;
};

std::optional<Indexed> indexed(std::string_view key) {
  const std::size_t dot = std::min(key.find('.'), key.size());
  const auto index = parse_number<std::size_t>(key.substr(0, dot));
  if (!index) return std::nullopt;
  return Indexed{*index, key.substr(std::min(dot + 1, key.size()))};
}

void write_columns(Properties& parameters, std::vector<Column>& columns) {
  std::string key(schema_prefix);
  auto next = parameters.end();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Column& column = columns[i];
    key.resize(schema_prefix.size());
    key.append(fmt::format_int(i).c_str()) += '.';
    const std::size_t stem = key.size();
    // Attributes come in the map's order, so that the hint saves most searches.
    const auto put = [&](std::string_view attribute, std::string value) {
      key.resize(stem);
      next = std::next(parameters.emplace_hint(next, key.append(attribute), std::move(value)));
    };
    const bool is_metadata = column.kind == ColumnKind::metadata;
    if (!column.comment.empty() || column.has_empty_comment) put("comment", std::move(column.comment));
    put("data-type", to_string(column.type, TypeStyle::stored));
    if (column.kind == ColumnKind::computed) put("expr", std::move(column.expression));
    if (is_metadata) put("metadata", column.metadata_key.empty() ? column.name : column.metadata_key);
    put("name", std::move(column.name));
    if (is_metadata) put("virtual", column.is_virtual ? "true" : "false");
  }
}

void write_schema(Properties& parameters, Table& table) {
  write_columns(parameters, table.columns);
  if (auto& watermark = table.watermark) {
    parameters.emplace("flink.schema.watermark.0.rowtime", std::move(watermark->column));
    parameters.emplace("flink.schema.watermark.0.strategy.expr", std::move(watermark->expression));
    parameters.emplace("flink.schema.watermark.0.strategy.data-type", to_string(watermark->type, TypeStyle::stored));
  }
  if (const auto& key = table.primary_key) {
    for (const std::string& name : key->columns) {
      if (name.find(',') == std::string::npos) continue;
      throw InvalidArgument({.message = fmt::format("column {}: a primary key's column cannot have a comma in its name",
                                                    quote_identifier(name)),
                             .hint = "Flink stores the key as a list with commas between the names; rename the column",
                             .column = name});
    }
    parameters.emplace("flink.schema.primary-key.name", key->name.empty() ? flink_key_name(*key) : key->name);
    parameters.emplace("flink.schema.primary-key.columns", fmt::to_string(fmt::join(key->columns, ",")));
  }
  for (std::size_t i = 0; i < table.partition_keys.size(); ++i) {
    parameters.emplace(fmt::format("{}{}.name", partition_prefix, i), table.partition_keys[i]);
  }
}

/// What is stored about one column.
struct Attributes {
  const std::string* name = nullptr;
  const std::string* data_type = nullptr;
  const std::string* old_type = nullptr;
  const std::string* expression = nullptr;
  const std::string* metadata = nullptr;
  const std::string* is_virtual = nullptr;
  const std::string* comment = nullptr;
  const std::string* proctime = nullptr;
  const std::string* timestamps = nullptr;
  const std::string* timestamps_from = nullptr;
  const std::string* watermarks = nullptr;
  const std::string* delay = nullptr;
};

struct Attribute {
  std::string_view key;
  const std::string* Attributes::* member;
  bool survives_rewrite = true;
};

constexpr auto attributes = std::to_array<Attribute>({
    {"name", &Attributes::name},
    {"data-type", &Attributes::data_type},
    {"expr", &Attributes::expression},
    {"metadata", &Attributes::metadata},
    {"virtual", &Attributes::is_virtual},
    {"comment", &Attributes::comment},
    // The descriptors of Flink before 1.11.
    {"type", &Attributes::old_type},
    {"proctime", &Attributes::proctime},
    {"rowtime.timestamps.type", &Attributes::timestamps, false},
    {"rowtime.timestamps.from", &Attributes::timestamps_from, false},
    {"rowtime.watermarks.type", &Attributes::watermarks, false},
    {"rowtime.watermarks.delay", &Attributes::delay, false},
});

/// Takes away a stored schema, in whichever layout, before the present layout is written.
void erase_schema(Properties& parameters) {
  std::erase_if(parameters, [](const auto& entry) {
    std::string_view key = entry.first;
    if (key.starts_with(partition_prefix)) return true;
    const std::string_view prefix = key.starts_with(schema_prefix) ? schema_prefix : old_schema_prefix;
    if (!key.starts_with(prefix)) return false;
    key.remove_prefix(prefix.size());
    const auto column = indexed(key);
    if (!column) return key.starts_with("watermark.") || key.starts_with("primary-key.");
    const auto* const known = std::ranges::find(attributes, column->attribute, &Attribute::key);
    if (known != attributes.end() && known->survives_rewrite) return true;
    throw Unsupported(
        fmt::format("the table's schema holds {}, which a change of the schema would lose", quote_string(entry.first)),
        "create the table anew");
  });
}

bool equals(const std::string* value, std::string_view text) { return value != nullptr && iequals(*value, text); }

DataType read_type(std::string text) {
  for (const std::string_view marker : {" *ROWTIME*", " *PROCTIME*"}) {
    if (text.ends_with(marker)) text.resize(text.size() - marker.size());
  }
  return parse_stored_type(text);
}

/// The key `type` is older than Flink's lengths and precisions, and its bare names mean other things.
DataType read_old_type(const std::string& text) {
  if (text == "VARCHAR") return DataType::string();
  if (text == "DECIMAL") return DataType::decimal(38, 18);
  if (text == "TIMESTAMP" || text == "SQL_TIMESTAMP") return DataType::timestamp(3);
  if (text == "SQL_DATE") return DataType::date();
  if (text == "SQL_TIME") return DataType::time();
  if (text.find('<') != std::string::npos) throw InvalidArgument("its type is in the notation of Flink 1.9");
  return parse_stored_type(text);
}

Column read_column(const Attributes& stored) {
  Column column{.name = *stored.name};
  try {
    if (stored.data_type == nullptr && stored.old_type == nullptr) throw InvalidArgument("it has no type");
    column.type = stored.data_type != nullptr ? read_type(*stored.data_type) : read_old_type(*stored.old_type);
  } catch (const Error& error) {
    throw InvalidArgument(
        {.message = fmt::format("column {}: {}", quote_identifier(column.name), error.what()), .column = column.name});
  }
  if (stored.comment != nullptr) column.comment = *stored.comment;
  column.has_empty_comment = equals(stored.comment, "");
  if (stored.expression != nullptr || equals(stored.proctime, "true")) {
    column.kind = ColumnKind::computed;
    column.expression = stored.expression != nullptr ? *stored.expression : "PROCTIME()";
  } else if (stored.metadata != nullptr) {
    column.kind = ColumnKind::metadata;
    if (*stored.metadata != column.name) column.metadata_key = *stored.metadata;
    column.is_virtual = equals(stored.is_virtual, "true");
  }
  return column;
}

/// The watermark that an old rowtime descriptor stands for, if SQL can say it.
std::optional<Watermark> descriptor_watermark(const Attributes& stored, const Column& column) {
  if (!equals(stored.timestamps, "from-field") || !equals(stored.timestamps_from, column.name)) return std::nullopt;
  std::optional<std::uint64_t> millis;
  if (equals(stored.watermarks, "periodic-ascending")) millis = 1;
  if (equals(stored.watermarks, "periodic-bounded") && stored.delay != nullptr)
    millis = parse_number<std::uint64_t>(*stored.delay);
  if (!millis) return std::nullopt;
  const std::uint64_t seconds = *millis / 1000;
  const std::string precision = seconds < 100 ? "" : fmt::format("({})", fmt::formatted_size("{}", seconds));
  return Watermark{column.name,
                   fmt::format("{} - INTERVAL '{}.{:03}' SECOND{}", quote_identifier(column.name), seconds,
                               *millis % 1000, precision),
                   column.type};
}

void read_columns(const Properties& parameters, std::string_view prefix, Table& table) {
  std::vector<Attributes> columns;
  for (const auto& [key, value] : with_prefix(parameters, prefix)) {
    const auto item = indexed(std::string_view(key).substr(prefix.size()));
    const auto* const known = item ? std::ranges::find(attributes, item->attribute, &Attribute::key) : attributes.end();
    if (known == attributes.end()) continue;
    if (item->index >= parameters.size())
      throw InvalidArgument(fmt::format("the columns before {} are missing", quote_string(key)));
    columns.resize(std::max(columns.size(), item->index + 1));
    columns[item->index].*known->member = &value;
  }
  table.columns.reserve(columns.size());
  for (const Attributes& stored : columns) {
    if (stored.name == nullptr)
      throw InvalidArgument(fmt::format("'{}{}.name' is missing", prefix, table.columns.size()));
    table.columns.push_back(read_column(stored));
    if (auto watermark = descriptor_watermark(stored, table.columns.back())) table.watermark = std::move(watermark);
  }
}

void read_watermark_and_key(const Properties& parameters, std::string_view prefix, Table& table) {
  const auto find = [&](std::string_view key) { return find_value(parameters, std::string(prefix).append(key)); };
  if (const std::string* rowtime = find("watermark.0.rowtime")) {
    const std::string* expression = find("watermark.0.strategy.expr");
    const std::string* type = find("watermark.0.strategy.data-type");
    if (expression == nullptr || type == nullptr) throw InvalidArgument("its watermark is incomplete");
    if (find("watermark.1.rowtime") != nullptr) throw InvalidArgument("it has more than one watermark");
    table.watermark = Watermark{*rowtime, *expression, read_type(*type)};
  }
  if (const std::string* columns = find("primary-key.columns")) {
    const auto names = split(*columns, ',');
    const std::string* name = find("primary-key.name");
    table.primary_key = PrimaryKey{{names.begin(), names.end()}, name != nullptr ? *name : ""};
  }
}

void read_partition_keys(const Properties& parameters, Table& table) {
  std::map<std::size_t, std::string> keys;
  for (const auto& [key, value] : with_prefix(parameters, partition_prefix)) {
    const auto item = indexed(std::string_view(key).substr(partition_prefix.size()));
    if (item && (item->attribute == "name" || item->attribute.empty())) keys[item->index] = value;
  }
  for (auto& [index, name] : keys) {
    if (index != table.partition_keys.size()) throw InvalidArgument("one of its partition keys is missing");
    table.partition_keys.push_back(std::move(name));
  }
}

/// Less strict than validate(): a table that an older Flink accepted must stay readable.
void link_columns(Table& table) {
  const ColumnIndex index(table.columns);
  if (const Column* twice = index.repeated())
    throw InvalidArgument(fmt::format("it has two columns {}", quote_identifier(twice->name)));
  const auto column = [&](const std::string& name) -> Column& {
    if (const auto position = index.position(name)) return table.columns[*position];
    throw InvalidArgument(fmt::format("it refers to a column {} that it does not have", quote_identifier(name)));
  };
  for (const std::string& name : table.partition_keys) column(name);
  if (table.watermark) column(table.watermark->column);
  if (!table.primary_key) return;
  for (const std::string& name : table.primary_key->columns) column(name).type = column(name).type.not_null();
}

}  // namespace

void write_generic(TableRecord& record, const Table* before, Table& table) {
  if (table.storage || table.external) {
    throw InvalidArgument("a generic table has no Hive storage and cannot be external",
                          "add 'connector' = 'hive' for a Hive-compatible table");
  }
  for (const auto& [key, value] : table.options) {
    if (!is_reserved(key)) continue;
    throw InvalidArgument(
        fmt::format("option {} cannot be stored: Flink keeps the table's own definition under that key",
                    quote_string(key)),
        "remove the option, or pass it to the job in an OPTIONS hint");
  }
  if (before == nullptr) {
    write_schema(record.parameters, table);
  } else if (!same_schema(*before, table)) {
    erase_schema(record.parameters);
    record.columns.clear();
    write_schema(record.parameters, table);
  }
  write_comment(record.parameters, stored_comment_key, before, table);
  const Properties none;
  write_changes(record.parameters, flink_prefix, before != nullptr ? before->options : none, std::move(table.options));
}

void read_generic(const TableRecord& record, Table& table) {
  const Properties& parameters = record.parameters;
  for (const std::string_view prefix : {schema_prefix, old_schema_prefix}) {
    read_columns(parameters, prefix, table);
    if (table.columns.empty()) continue;
    read_watermark_and_key(parameters, prefix, table);
    read_partition_keys(parameters, table);
    link_columns(table);
    break;
  }
  // Flink 1.9 gave generic tables Hive columns.
  if (table.columns.empty()) read_hive_columns(record, table);

  if (const std::string* comment = find_value(parameters, stored_comment_key)) table.comment = *comment;
  for (const auto& [key, value] : with_prefix(parameters, flink_prefix)) {
    const std::string_view option = std::string_view(key).substr(flink_prefix.size());
    if (!is_reserved(option)) table.options.emplace_hint(table.options.end(), option, value);
  }
}

}  // namespace hivelink::detail

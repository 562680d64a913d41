#include "hivelink/record_codec.hpp"

#include <fmt/format.h>

#include <array>

#include "hivelink/detail/catalog_checks.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/metastore_rules.hpp"
#include "layouts.hpp"
#include "record_warnings.hpp"

namespace hivelink {
namespace {

using detail::find_value;
using detail::iequals;
using detail::quote_string;

const std::string* connector_of(const Table& table) {
  const std::string* connector = find_value(table.options, detail::connector_key);
  return connector != nullptr ? connector : find_value(table.options, "connector.type");
}

/// Checks the option `is_generic` against the connector and removes it. Returns whether the table is Hive-compatible.
bool take_kind(Table& table) {
  const bool hive = is_hive_compatible(table);
  const auto flag = detail::take(table.options, detail::is_generic_key);
  if (!flag) return hive;
  if (!iequals(*flag, "true") && !iequals(*flag, "false")) {
    throw InvalidArgument(fmt::format("option 'is_generic' must be 'true' or 'false', not {}", quote_string(*flag)));
  }
  const std::string* connector = connector_of(table);
  if (hive && connector != nullptr && (iequals(*flag, "true") || !iequals(*connector, "hive"))) {
    throw InvalidArgument(
        fmt::format("'is_generic' = '{}' contradicts the connector {}", *flag, quote_string(*connector)),
        "remove 'is_generic': a table is generic unless its connector is 'hive'");
  }
  return hive;
}

/// Both layouts keep the comment under the key `comment`, so that option is the comment.
void take_comment(Table& table, std::string_view old_comment) {
  auto comment = detail::take(table.options, detail::comment_key);
  if (!comment) return;
  if (table.comment != old_comment && table.comment != *comment) {
    throw InvalidArgument("the table has a COMMENT and a different option 'comment', and they are stored under one key",
                          "remove the option");
  }
  table.comment = std::move(*comment);
}

void write_view(TableRecord& record, const Table* before, Table& table) {
  if (!table.view) return;
  if (table.primary_key || table.watermark) throw InvalidArgument("a view cannot have a primary key or a watermark");
  if (before != nullptr && before->view == table.view) return;
  if (table.view->original.empty() || table.view->expanded.empty())
    throw InvalidArgument("a view needs its original and its expanded query");
  record.type = "VIRTUAL_VIEW";
  record.view_original_text = std::move(table.view->original);
  record.view_expanded_text = std::move(table.view->expanded);
}

struct LanguagePrefix {
  std::string_view prefix;
  FunctionLanguage language;
};

/// Flink once marked Java classes too.
constexpr auto language_prefixes = std::to_array<LanguagePrefix>({
    {"flink:python:", FunctionLanguage::python},
    {"flink:scala:", FunctionLanguage::scala},
    {"flink:", FunctionLanguage::java},
});

}  // namespace

bool is_generic(const TableRecord& record) {
  if (const auto flag = record.parameters.get(detail::is_generic_key)) return iequals(*flag, "true");
  return record.parameters.contains("flink.connector") || record.parameters.contains("flink.connector.type");
}

StoredTable encode_table(const ObjectPath& path, Table table, const HiveCatalogOptions& options) {
  validate(table);
  const bool hive = take_kind(table);
  take_comment(table, "");
  StoredTable stored{.record = {.database = detail::to_lower(path.database),
                                .name = detail::to_lower(path.name),
                                .type = "MANAGED_TABLE",
                                .owner = std::move(table.owner)}};
  TableRecord& record = stored.record;
  write_view(record, nullptr, table);
  if (hive) {
    detail::write_hive(stored, nullptr, table, options);
    detail::warn_of_new_location(record, {}, options.warn);
  } else {
    record.storage = detail::text_storage();
    detail::write_generic(record, nullptr, table);
    if (options.warn && connector_of(table) == nullptr) detail::warn_of_missing_connector(table, options.warn);
  }
  check_lengths(record, stored.constraints);
  detail::warn_of_long_values(record, {}, options);
  return stored;
}

Table decode_table(const TableRecord& record, const ConstraintRecords& constraints, const WarningHandler& warn) {
  Table table{.owner = record.owner};
  if (is_view(record)) table.view = ViewQuery{record.view_original_text, record.view_expanded_text};
  const bool generic = is_generic(record);
  try {
    if (generic) {
      detail::read_generic(record, table);
    } else {
      detail::read_hive(record, constraints, table);
    }
  } catch (const Error& error) {
    throw UnreadableTable(
        {.message = fmt::format("table {} cannot be read: {}", to_string(path_of(record)), error.what()),
         .hint = error.diagnostic().hint,
         .column = error.diagnostic().column});
  }
  if (!generic) detail::warn_of_serde_columns(record, warn);
  return table;
}

StoredTable patch_table(StoredTable stored, const Table& before, Table after, const HiveCatalogOptions& options) {
  TableRecord& record = stored.record;
  detail::check_still_table_or_view(before, after);
  if (!detail::same_schema(before, after)) validate(after);
  if (take_kind(after) != is_hive_compatible(before)) {
    throw InvalidArgument("an alter cannot turn a generic table into a Hive-compatible one, or the reverse",
                          "create a new table; `hivelink convert --to hive` writes the statement");
  }
  if (is_generic(record) && connector_of(before) != nullptr && connector_of(after) == nullptr) {
    throw InvalidArgument("an alter cannot remove a table's connector", "set another one");
  }
  take_comment(after, before.comment);

  const Parameters old_parameters = record.parameters;
  if (!after.owner.empty()) record.owner = after.owner;
  write_view(record, &before, after);
  if (is_generic(record)) {
    detail::write_generic(record, &before, after);
  } else {
    detail::warn_of_changed_columns(record, before, after, options.warn);
    detail::write_hive(stored, &before, after, options);
    detail::warn_of_new_location(record, before.storage ? before.storage->location : "", options.warn);
    if (is_generic(record))
      throw InvalidArgument("with that option, Flink would take this Hive table for a generic one");
  }
  check_lengths(record, stored.constraints);
  detail::warn_of_long_values(record, old_parameters, options);
  return stored;
}

void encode_function(const Function& function, FunctionRecord& record) {
  detail::check_function(function);
  record.class_name = function.class_name;
  record.resources = function.resources;
  for (const auto& [prefix, language] : language_prefixes) {
    if (language == function.language && language != FunctionLanguage::java) record.class_name.insert(0, prefix);
  }
  if (decode_function(record) != function)
    throw InvalidArgument("a class name cannot start with 'flink:'", "say LANGUAGE SCALA or LANGUAGE PYTHON");
  check_lengths(record);
}

Function decode_function(const FunctionRecord& record) {
  for (const auto& [prefix, language] : language_prefixes) {
    if (record.class_name.starts_with(prefix))
      return {record.class_name.substr(prefix.size()), language, record.resources};
  }
  return {record.class_name, FunctionLanguage::java, record.resources};
}

}  // namespace hivelink

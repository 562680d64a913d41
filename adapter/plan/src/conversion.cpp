#include "hivelink/conversion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "file_formats.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/metastore_rules.hpp"
#include "statements.hpp"

namespace hivelink {
namespace {

using detail::quote_identifier;
using detail::quote_string;

// Takes out of `table` what no Hive table has, and names it.
std::vector<std::string> strip_streaming_parts(Table& table) {
  std::vector<std::string> lost;
  std::erase_if(table.columns, [&](const Column& column) {
    if (column.kind == ColumnKind::physical) return false;
    lost.push_back(fmt::format("{} column {}", column.kind == ColumnKind::computed ? "computed" : "metadata",
                               quote_identifier(column.name)));
    return true;
  });
  if (table.watermark) lost.push_back("the watermark on " + quote_identifier(table.watermark->column));
  table.watermark.reset();
  return lost;
}

// Engines may rely on a constraint, and nothing makes the files obey it.
void strip_constraints(Table& table, std::vector<std::string>& lost) {
  if (table.primary_key) lost.emplace_back("the primary key");
  table.primary_key.reset();
  for (Column& column : table.columns) {
    if (!column.type.nullable()) lost.push_back("NOT NULL on " + quote_identifier(column.name));
    column.type = column.type.with_nullable(true);
  }
}

Table converted(const ObjectPath& path, Table table, Widen widen, const WarningHandler& warn) {
  std::vector<std::string> lost = strip_streaming_parts(table);
  if (table.columns.empty()) throw Unsupported("it has no physical column, and a Hive table needs one");
  Properties options = std::exchange(table.options, {{"connector", "hive"}});
  const auto connector = options.extract(options.contains("connector") ? "connector" : "connector.type");
  if (connector && connector.mapped() == "filesystem" && connector.key() == "connector") {
    plan::place_over_files(table, options, warn);
    strip_constraints(table, lost);
  } else if (connector) {
    lost.insert(lost.begin(), fmt::format("the connector {} and its data", quote_string(connector.mapped())));
  }
  for (const auto& option : options) lost.push_back("option " + quote_string(option.first));
  if (!std::ranges::all_of(table.columns, detail::is_lower_case, &Column::name)) {
    lost.emplace_back("the capitals in column names");
  }
  const StoredTable stored = encode_table(path, std::move(table), {.widen = widen, .warn = warn});
  if (!lost.empty()) warn({fmt::format("not carried over: {}", fmt::join(lost, ", "))});
  return decode_table(stored.record, stored.constraints);
}

// Tables first, since an ALTER can move one behind a view that reads it.
std::vector<ObjectPath> in_script_order(const Definitions& defined) {
  std::map<std::pair<bool, std::size_t>, ObjectPath> ordered;
  std::set<ObjectPath> views;
  for (const std::string& database : defined.catalog->list_databases()) {
    for (std::string& name : defined.catalog->list_views(database)) views.insert({database, std::move(name)});
  }
  for (const auto& [path, origin] : defined.tables)
    ordered.emplace(std::pair(views.contains(path), origin.order), path);
  std::vector<ObjectPath> paths;
  paths.reserve(ordered.size());
  for (auto& entry : ordered) paths.push_back(std::move(entry.second));
  return paths;
}

// Runs `work` with a handler that, like any error it throws, says where the object was defined.
template <typename Work>
void at_origin(const Origin& origin, const ConvertOptions& options, const Work& work) {
  const Location place{.file = origin.file, .line = origin.line};
  try {
    work(WarningHandler([&](Diagnostic diagnostic) {
      diagnostic.location = place;
      if (options.warn) options.warn(diagnostic);
    }));
  } catch (Error& error) {
    error.diagnostic().location = locate(origin, error.diagnostic().column, options.scripts);
    throw;
  }
}

// What Hive 4 prints for a managed table says EXTERNAL, and on an older server would keep its files. So it stays.
Table as_written(Table table) {
  if (table.storage) table.options.erase(std::string(translated_key));
  return table;
}

void add_part(std::string& script, std::string_view part) { script.append(script.empty() ? "" : "\n").append(part); }

std::string hive_database_ddl(const std::string& name, const Database& database) {
  using detail::quote_hive_string;
  std::string out = "CREATE DATABASE IF NOT EXISTS " + quote_identifier(name);
  if (!database.comment.empty()) out += " COMMENT " + quote_hive_string(database.comment);
  if (!database.location.empty()) out += "\nLOCATION " + quote_hive_string(database.location);
  std::vector<std::string> lines;
  lines.reserve(database.properties.size());
  for (const auto& [key, value] : database.properties)
    lines.push_back(quote_hive_string(key) + " = " + quote_hive_string(value));
  return lines.empty() ? out : fmt::format("{}\nWITH DBPROPERTIES (\n  {}\n)", out, fmt::join(lines, ",\n  "));
}

}  // namespace

Table to_hive_table(const ObjectPath& path, const Table& table, Widen widen, const WarningHandler& warn) {
  if (table.view || is_hive_compatible(table)) return table;
  const std::string subject = fmt::format("table {}: ", to_string(path));
  std::vector<Diagnostic> warnings;
  Table result;
  try {
    result =
        converted(path, plan::tidied(table), widen, [&](const Diagnostic& warning) { warnings.push_back(warning); });
  } catch (Error& error) {
    error.diagnostic().message.insert(0, subject);
    throw;
  }
  for (Diagnostic& warning : warnings) {
    warning.message.insert(0, subject);
    if (warn) warn(warning);
  }
  return result;
}

std::string to_flink_script(const Definitions& defined) {
  const HiveCatalog& catalog = *defined.catalog;
  std::string script;
  for (const auto& entry : defined.databases)
    add_part(script, flink_ddl(entry.first, catalog.get_database(entry.first)) + ";\n");
  for (const auto& entry : defined.functions)
    add_part(script, flink_ddl(entry.first, catalog.get_function(entry.first)) + ";\n");
  for (const ObjectPath& path : in_script_order(defined)) {
    add_part(script, plan::table_script(path, plan::tidied(as_written(catalog.get_table(path)))));
  }
  return script;
}

std::string to_hive_script(const Definitions& defined, const ConvertOptions& options) {
  const HiveCatalog& catalog = *defined.catalog;
  std::string script;
  for (const auto& entry : defined.databases) {
    add_part(script, hive_database_ddl(entry.first, catalog.get_database(entry.first)) + ";\n");
  }
  for (const auto& [path, origin] : defined.functions) {
    at_origin(origin, options, [name = to_string(path)](const WarningHandler& warn) {
      warn({fmt::format("function {} is left out: Hive cannot call Flink's functions", name)});
    });
  }
  for (const ObjectPath& path : in_script_order(defined)) {
    at_origin(defined.tables.at(path), options, [&](const WarningHandler& warn) {
      const Table table = catalog.get_table(path);
      const bool generic = !is_hive_compatible(table);
      if (table.view && generic) {
        return warn({fmt::format("view {} is left out: its query is Flink's SQL, which Hive reads differently",
                                 to_string(path))});
      }
      const ObjectPath name{path.database, generic ? path.name + detail::to_lower(options.suffix) : path.name};
      if (name != path && defined.tables.contains(name) && is_hive_compatible(catalog.get_table(name))) {
        throw TableAlreadyExists(
            fmt::format("with that suffix, table {} gets the name of {}", to_string(path), to_string(name)));
      }
      if (name != path) check_name(ObjectKind::table, name.name, ServerGeneration::embedded);
      add_part(script,
               hive_ddl(name, as_declared(as_written(to_hive_table(path, table, options.widen, warn)))) + ";\n");
    });
  }
  if (!script.empty()) script.insert(0, fmt::format("{}\n", hive_dialect_line));
  return script;
}

}  // namespace hivelink

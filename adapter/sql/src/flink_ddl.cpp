#include <fmt/core.h>

#include <utility>

#include "ddl_parts.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink {
namespace {

using detail::quote_identifier;
constexpr Dialect flink = Dialect::flink;

std::string column_line(const Column& column, TypeStyle style) {
  std::string line = quote_identifier(column.name);
  if (column.kind != ColumnKind::computed) line.append(" ").append(to_string(column.type, style));
  if (column.kind != ColumnKind::physical) line.append(" ").append(sql::column_extras(column));
  return line + (column.has_empty_comment && column.comment.empty() ? " COMMENT ''"
                                                                    : sql::comment_clause(column.comment, flink));
}

void add_storage_options(const Table& table, Properties& options) {
  if (table.external) options["hive.is-external"] = "true";
  if (!table.storage) return;
  const Storage& storage = *table.storage;
  if (const auto format = file_format_of(storage)) {
    if (*format != "textfile") options["hive.storage.file-format"] = *format;
  } else {
    if (!storage.input_format.empty()) options["hive.stored.as.input.format"] = storage.input_format;
    if (!storage.output_format.empty()) options["hive.stored.as.output.format"] = storage.output_format;
    if (!storage.serde.empty()) options["hive.serde.lib.class.name"] = storage.serde;
  }
  if (!storage.location.empty()) options["hive.location-uri"] = storage.location;
  for (const auto& [key, value] : sql::declared_serde_parameters(storage))
    options["hive.serde.info.prop." + key] = value;
}

std::string view_ddl(const ObjectPath& path, const Table& view, const DdlOptions& options) {
  std::vector<std::string> names;
  names.reserve(view.columns.size());
  for (const Column& column : view.columns) names.push_back(column.name);
  return fmt::format("CREATE {}VIEW {}{}{} AS\n{}", options.temporary ? "TEMPORARY " : "",
                     sql::qualified(path, options), names.empty() ? "" : ' ' + sql::name_list(names),
                     sql::comment_clause(view.comment, flink), view.view->expanded);
}

}  // namespace

std::string flink_ddl(const ObjectPath& path, const Table& table, const DdlOptions& options) {
  if (table.view) return view_ddl(path, table, options);
  std::vector<std::string> lines;
  lines.reserve(table.columns.size() + 2);
  for (const Column& column : table.columns) lines.push_back(column_line(column, options.types));
  if (table.watermark) {
    lines.push_back(
        fmt::format("WATERMARK FOR {} AS {}", quote_identifier(table.watermark->column), table.watermark->expression));
  }
  if (table.primary_key) lines.push_back(sql::key_clause(*table.primary_key) + " NOT ENFORCED");

  Properties with = table.options;
  if (is_hive_compatible(table)) {
    with = sql::without_bookkeeping(std::move(with));
    add_storage_options(table, with);
  }
  if (options.warn && needs_hive_dialect(table)) {
    options.warn(
        {fmt::format("Flink's DDL cannot declare the buckets, skewed values or storage handler of {}", to_string(path)),
         "Hive's dialect can"});
  }

  std::string out =
      fmt::format("CREATE {}TABLE {}", options.temporary ? "TEMPORARY " : "", sql::qualified(path, options));
  if (!lines.empty()) out.append(" ").append(sql::block(lines));
  // As in Flink, the first clause follows the parenthesis and each further one starts a line.
  char separator = ' ';
  const auto clause = [&](std::string_view word, const std::string& body) {
    out.append(1, std::exchange(separator, '\n')).append(word).append(" ").append(body);
  };
  if (!table.comment.empty()) clause("COMMENT", detail::quote_string(table.comment));
  if (!table.partition_keys.empty()) clause("PARTITIONED BY", sql::name_list(table.partition_keys));
  if (!with.empty()) clause("WITH", sql::property_list(with, flink, options));
  return out;
}

std::string flink_ddl(const std::string& name, const Database& database, const DdlOptions& options) {
  Properties with = database.properties;
  if (!database.location.empty()) with["hive.database.location-uri"] = database.location;
  return fmt::format("CREATE DATABASE IF NOT EXISTS {}{}{}", sql::qualified({name, {}}, options),
                     sql::comment_clause(database.comment, flink),
                     with.empty() ? "" : " WITH " + sql::property_list(with, flink, options));
}

std::string flink_ddl(const ObjectPath& path, const Function& function, const DdlOptions& options) {
  std::string out = fmt::format("CREATE {}FUNCTION {} AS {}", options.temporary ? "TEMPORARY " : "",
                                sql::qualified(path, options), detail::quote_string(function.class_name));
  if (function.language == FunctionLanguage::scala) out += " LANGUAGE SCALA";
  if (function.language == FunctionLanguage::python) out += " LANGUAGE PYTHON";
  for (const Resource& resource : function.resources) {
    out += &resource == function.resources.data() ? " USING " : ", ";
    out += resource.kind == ResourceKind::jar ? "JAR " : resource.kind == ResourceKind::file ? "FILE " : "ARCHIVE ";
    out += sql::shown("resource", resource.uri, flink, options);
  }
  return out;
}

}  // namespace hivelink

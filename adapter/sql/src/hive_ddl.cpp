#include <fmt/format.h>

#include <algorithm>

#include <set>

#include "ddl_parts.hpp"
#include "hivelink/detail/column_index.hpp"
#include "hivelink/detail/lexer.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/type_mapping.hpp"

namespace hivelink {
namespace {

using detail::quote_hive_string;
using detail::quote_identifier;
constexpr Dialect hive = Dialect::hive;
constexpr std::string_view constraint_traits = " DISABLE NOVALIDATE RELY";

std::string column_line(const Column& column, const std::set<std::string_view>& key_columns) {
  std::string line = quote_identifier(column.name) + ' ' + to_ddl(to_hive(column.type, column.name));
  // A key says NOT NULL already, and Hive 2 can parse only the key.
  if (!column.type.nullable() && !key_columns.contains(column.name)) line.append(" NOT NULL").append(constraint_traits);
  return line + sql::comment_clause(column.comment, hive);
}

std::string columns_and_partitions(const Table& table) {
  std::set<std::string_view> key_columns;
  if (table.primary_key) key_columns.insert(table.primary_key->columns.begin(), table.primary_key->columns.end());
  const std::set<std::string_view> partition_keys(table.partition_keys.begin(), table.partition_keys.end());
  std::vector<std::string> lines;
  for (const Column& column : table.columns) {
    if (!partition_keys.contains(column.name)) lines.push_back(column_line(column, key_columns));
  }
  if (table.primary_key) lines.push_back(sql::key_clause(*table.primary_key).append(constraint_traits));
  std::string out = lines.empty() ? "" : ' ' + sql::block(lines);
  if (!table.comment.empty()) out += "\nCOMMENT " + quote_hive_string(table.comment);

  lines.clear();
  const detail::ColumnIndex index(table.columns);
  for (const std::string& key : table.partition_keys) {
    if (const Column* column = index.find(key)) lines.push_back(column_line(*column, key_columns));
  }
  return lines.empty() ? out : out + "\nPARTITIONED BY " + sql::block(lines);
}

std::string buckets(const Storage& storage) {
  if (storage.bucket_columns.empty()) return {};
  std::vector<std::string> sorted;
  sorted.reserve(storage.sort_columns.size());
  for (const SortColumn& column : storage.sort_columns) {
    sorted.push_back(quote_identifier(column.name) + (column.ascending ? " ASC" : " DESC"));
  }
  return fmt::format("\nCLUSTERED BY {}{} INTO {} BUCKETS", sql::name_list(storage.bucket_columns),
                     sorted.empty() ? "" : fmt::format(" SORTED BY ({})", fmt::join(sorted, ", ")),
                     storage.bucket_count);
}

std::string skew(const Storage& storage) {
  if (storage.skewed_columns.empty()) return {};
  std::vector<std::string> tuples;
  for (const std::vector<std::string>& values : storage.skewed_values) {
    std::vector<std::string> literals;
    std::ranges::transform(values, std::back_inserter(literals), quote_hive_string);
    tuples.push_back(values.size() == 1 ? literals[0] : fmt::format("({})", fmt::join(literals, ", ")));
  }
  return fmt::format("\nSKEWED BY {} ON ({}){}", sql::name_list(storage.skewed_columns), fmt::join(tuples, ", "),
                     storage.stored_as_directories ? " STORED AS DIRECTORIES" : "");
}

std::string file_format(const Storage& storage, const std::string& handler, const DdlOptions& options) {
  const Properties parameters = sql::declared_serde_parameters(storage);
  const std::string with =
      parameters.empty() ? "" : "\nWITH SERDEPROPERTIES " + sql::property_list(parameters, hive, options);
  if (!handler.empty()) return "\nSTORED BY " + quote_hive_string(handler) + with;
  const auto format = file_format_of(storage);
  // Hive knows the word JSONFILE only from 4.0 on.
  const bool named = format && *format != "jsonfile";
  std::string out;
  if ((!named || !with.empty()) && !storage.serde.empty())
    out = "\nROW FORMAT SERDE " + quote_hive_string(storage.serde) + with;
  if (named) return out + "\nSTORED AS " + detail::to_upper(*format);
  if (storage.input_format.empty()) return out;
  return out + fmt::format("\nSTORED AS INPUTFORMAT {}\nOUTPUTFORMAT {}", quote_hive_string(storage.input_format),
                           quote_hive_string(storage.output_format));
}

// Flink's query has Flink's strings, in which a backslash is itself and a quote is doubled.
std::string query_of(const Table& view, const ViewQuery& query) {
  if (is_hive_compatible(view)) return query.expanded;
  const std::string& text = query.expanded;
  const Source nowhere("", "");
  std::string out;
  std::size_t copied = 0;
  for (const detail::Token& token : detail::tokens_of(text)) {
    if (token.kind != detail::TokenKind::string) continue;
    const std::size_t character_set = token.text.starts_with('_') ? token.text.find('\'') : 0;
    out.append(text, copied, token.offset + character_set - copied);
    out += quote_hive_string(detail::string_value(token, nowhere, Dialect::flink));
    copied = token.offset + token.text.size();
  }
  return out.append(text, copied);
}

std::string view_head(const Table& view) {
  std::vector<std::string> lines;
  lines.reserve(view.columns.size());
  for (const Column& column : view.columns) {
    lines.push_back(quote_identifier(column.name) + sql::comment_clause(column.comment, hive));
  }
  return (lines.empty() ? "" : ' ' + sql::block(lines)) + sql::comment_clause(view.comment, hive);
}

}  // namespace

std::string hive_ddl(const ObjectPath& path, const Table& table, const DdlOptions& options) {
  Properties properties = sql::without_bookkeeping(table.options);
  properties.erase("connector");
  properties.erase("is_generic");
  const auto handler = properties.extract("storage_handler");

  std::string out =
      fmt::format("CREATE {}{}{} {}", options.temporary ? "TEMPORARY " : "", table.external ? "EXTERNAL " : "",
                  table.view ? "VIEW" : "TABLE", sql::qualified(path, options));
  if (table.view) {
    out += view_head(table);
  } else {
    const Storage storage = table.storage.value_or(stored_as("textfile"));
    out += columns_and_partitions(table) + buckets(storage) + skew(storage);
    out += file_format(storage, handler ? handler.mapped() : "", options);
    if (!storage.location.empty()) out += "\nLOCATION " + sql::shown("location", storage.location, hive, options);
  }
  if (!properties.empty()) out += "\nTBLPROPERTIES " + sql::property_list(properties, hive, options);
  return table.view ? out + "\nAS " + query_of(table, *table.view) : out;
}

}  // namespace hivelink

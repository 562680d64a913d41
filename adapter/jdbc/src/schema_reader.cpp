#include "schema_reader.hpp"

#include <fmt/format.h>

#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"

namespace hivelink::jdbc {

Column map_column(const ObjectPath& table, const SourceColumn& column,
                  const std::function<std::optional<DataType>()>& map) {
  std::string reason = "Flink's JDBC catalog does not map it";
  try {
    if (const auto type = map()) return {.name = column.name, .type = type->with_nullable(column.nullable)};
  } catch (const InvalidArgument& error) {
    reason = error.what();
  }
  throw UnreadableTable(
      Diagnostic{.message = fmt::format("table {} has no Flink form: column {} has the type {}: {}", to_string(table),
                                        detail::quote_identifier(column.name), column.type, reason),
                 .hint = "declare the table yourself, with 'connector' = 'jdbc' and the columns that you need",
                 .column = column.name});
}

std::optional<PrimaryKey> primary_key_of(const std::vector<Row>& rows) {
  if (rows.empty() || rows.front().at(0).empty()) return std::nullopt;
  PrimaryKey key{.name = rows.front().at(0)};
  for (const Row& row : rows) key.columns.push_back(row.at(1));
  return key;
}

}  // namespace hivelink::jdbc

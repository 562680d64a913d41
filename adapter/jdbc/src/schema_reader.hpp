#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connection.hpp"
#include "hivelink/table.hpp"

namespace hivelink::jdbc {

/// Runs a query in a database, or in any one if `database` is empty.
using Query = std::function<std::vector<Row>(const std::string& database, const char* sql,
                                             const std::vector<std::string>& values)>;

/// Reads one vendor's system tables. A database that it is asked about exists.
class SchemaReader {
 public:
  virtual ~SchemaReader() = default;

  [[nodiscard]] virtual std::vector<Row> databases() const = 0;
  [[nodiscard]] virtual std::vector<Row> tables(const std::string& database) const = 0;
  /// The columns, the primary key and the option `table-name`.
  /// @throws UnreadableTable
  [[nodiscard]] virtual std::optional<Table> table(const ObjectPath& path) const = 0;
};

[[nodiscard]] std::unique_ptr<SchemaReader> postgres_schema_reader(Query query);
[[nodiscard]] std::unique_ptr<SchemaReader> mysql_schema_reader(Query query, const JdbcUrl& url);

/// A column as the server declares it.
struct SourceColumn {
  std::string name;
  std::string type;
  bool nullable = true;
};

/// `map` gives nothing for a type that Flink lacks, or throws InvalidArgument for a size that it lacks.
/// @throws UnreadableTable in both cases.
[[nodiscard]] Column map_column(const ObjectPath& table, const SourceColumn& column,
                                const std::function<std::optional<DataType>()>& map);

/// From rows of the constraint's name and one column, in key order.
[[nodiscard]] std::optional<PrimaryKey> primary_key_of(const std::vector<Row>& rows);

}  // namespace hivelink::jdbc

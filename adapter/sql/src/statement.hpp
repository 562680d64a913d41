#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "hivelink/catalog.hpp"
#include "hivelink/detail/expression.hpp"
#include "hivelink/source.hpp"

// Statements as they were written, in either dialect. They point into their Source.
namespace hivelink::sql {

/// One to three parts; none where a name is optional and absent.
struct Name {
  std::vector<std::string> parts;
  Span span;
};

struct ColumnName {
  std::string text;
  Span span;
};

struct Placement {
  bool first = false;
  std::optional<ColumnName> after;
};

struct ColumnSpans {
  Span name;
  Span type;  ///< Or expression.
};

struct ComputedDecl {
  std::size_t column = 0;
  std::shared_ptr<const detail::Expression> expression;
};

struct WatermarkDecl {
  ColumnName column;
  std::shared_ptr<const detail::Expression> expression;
};

struct KeyDecl {
  std::string name;
  std::vector<ColumnName> columns;
  Span span;
};

struct SchemaDecl {
  /// Apart from the rest of their declarations, so that a new table can take them as they are. A computed one has no
  /// type or expression text yet.
  std::vector<Column> columns;
  std::vector<ColumnSpans> spans;  ///< One for each column.
  std::vector<ComputedDecl> computed;
  std::map<std::size_t, Placement> placements;  ///< Of the columns that have one.
  std::optional<WatermarkDecl> watermark;
  std::optional<KeyDecl> key;
  std::vector<ColumnName> partition_keys;

  [[nodiscard]] ColumnName name_of(std::size_t column) const { return {columns[column].name, spans[column].name}; }
  [[nodiscard]] ColumnName last_name() const { return name_of(columns.size() - 1); }
};

enum class LikePart { constraints, partitions, generated, metadata, options, watermarks };
enum class LikeRule { including, excluding, overwriting };

struct Like {
  Name table;
  /// By LikePart.
  std::array<LikeRule, 6> rules = {LikeRule::including, LikeRule::including,   LikeRule::including,
                                   LikeRule::including, LikeRule::overwriting, LikeRule::including};
  /// Hive's LIKE copies only the columns and the storage format.
  bool hive = false;

  [[nodiscard]] LikeRule rule(LikePart part) const { return rules[static_cast<std::size_t>(part)]; }
};

enum class Lifetime { permanent, temporary, temporary_system };

struct CreateCatalog {
  std::string name;
  std::string comment;
  Properties options;
  IfExists if_exists = IfExists::fail;
};
struct AlterCatalog {
  std::string name;
  Properties set;
  std::vector<std::string> reset;
  std::optional<std::string> comment;
};
struct DropCatalog {
  std::string name;
  IfMissing if_missing = IfMissing::fail;
};
struct UseCatalog {
  std::string name;
};

struct CreateDatabase {
  Database database;
  IfExists if_exists = IfExists::fail;
};
struct AlterDatabase {
  Edit<Database> edit;
};
struct DropDatabase {
  IfMissing if_missing = IfMissing::fail;
  Cascade cascade = Cascade::no;
};
struct UseDatabase {};

struct CreateTable {
  SchemaDecl schema;
  std::string comment;
  Properties options;
  Edit<Storage> storage;  ///< Hive's storage clauses.
  bool external = false;
  std::optional<Like> like;
  std::optional<Span> distribution;  ///< Which no catalog here can store.
  IfExists if_exists = IfExists::fail;
};

struct ViewColumn {
  ColumnName name;
  std::string comment;
};

struct CreateView {
  std::vector<ViewColumn> columns;
  std::string comment;
  Properties options;
  std::shared_ptr<const detail::Query> query;
  IfExists if_exists = IfExists::fail;
};

enum class TableKind { table, view };

struct DropTable {
  TableKind kind = TableKind::table;
  IfMissing if_missing = IfMissing::fail;
};

/// The forms of ALTER TABLE and ALTER VIEW that edit the definition.
namespace change {
struct Add {
  SchemaDecl schema;
};
struct Modify {
  SchemaDecl schema;
  /// Hive's CHANGE COLUMN keeps a NOT NULL that it does not repeat, and may bring the table's first key.
  Dialect dialect = Dialect::flink;
};
struct ReplaceColumns {
  SchemaDecl schema;
};
struct DropColumns {
  std::vector<ColumnName> columns;
};
struct RenameColumn {
  ColumnName from;
  ColumnName to;
};
struct DropKey {
  std::optional<std::string> name;
};
struct DropWatermark {};
struct SetQuery {
  std::shared_ptr<const detail::Query> query;
};
/// One that needs no resolving.
struct Direct {
  Edit<Table> edit;
};
}  // namespace change

using TableChange =
    std::variant<change::Add, change::Modify, change::ReplaceColumns, change::DropColumns, change::RenameColumn,
                 change::DropKey, change::DropWatermark, change::SetQuery, change::Direct>;

struct AlterTable {
  TableKind kind = TableKind::table;
  IfMissing if_missing = IfMissing::fail;
  std::vector<TableChange> changes;
  Cascade cascade = Cascade::no;
};
struct RenameTable {
  TableKind kind = TableKind::table;
  IfMissing if_missing = IfMissing::fail;
  Name to;
};

struct AddPartitions {
  IfMissing if_table_missing = IfMissing::fail;
  std::vector<Partition> partitions;
  IfExists if_exists = IfExists::fail;
};
struct DropPartitions {
  IfMissing if_table_missing = IfMissing::fail;
  /// In Hive's dialect each may match many; in Flink's each is one whole spec.
  std::vector<PartitionSelection> selections;
  bool may_match_many = false;
  IfMissing if_missing = IfMissing::fail;
};
struct AlterPartition {
  PartitionSpec spec;
  Edit<Storage> storage;
  std::optional<PartitionSpec> rename_to;
};

struct CreateFunction {
  Function function;
  IfExists if_exists = IfExists::fail;
};
struct AlterFunction {
  Function function;
  IfMissing if_missing = IfMissing::fail;
};
struct DropFunction {
  IfMissing if_missing = IfMissing::fail;
};

enum class Shown {
  catalogs,
  current_catalog,
  databases,
  current_database,
  tables,
  views,
  functions,
  user_functions,
  columns,
  partitions,
  table_properties,
  create_table,
  create_view,
  create_catalog,
  table,
  table_formatted,
  database,
  catalog,
  catalog_extended,
};

struct NameFilter {
  std::vector<std::string> patterns;  ///< In LIKE's form; a name may match any.
  bool negated = false;
  bool any_case = false;
};

/// SHOW and DESCRIBE.
struct Show {
  Shown what = Shown::tables;
  std::optional<NameFilter> filter;
  PartitionSpec partition;
};

/// Without a value it shows the key, and without a key all settings.
struct Set {
  std::string key;
  std::optional<std::string> value;
};
/// Without a key, all.
struct Reset {
  std::string key;
};
struct Help {};
struct Quit {};

/// A query, or another statement that needs a Flink cluster.
struct Job {
  std::string what;
};

using Action = std::variant<CreateCatalog, AlterCatalog, DropCatalog, UseCatalog, CreateDatabase, AlterDatabase,
                            DropDatabase, UseDatabase, CreateTable, CreateView, DropTable, AlterTable, RenameTable,
                            AddPartitions, DropPartitions, AlterPartition, CreateFunction, AlterFunction, DropFunction,
                            Show, Set, Reset, Help, Quit, Job>;

struct Statement {
  Action action;
  /// The database, table, view or function that the action is about.
  Name subject;
  Lifetime lifetime = Lifetime::permanent;
  Dialect dialect = Dialect::flink;
  Span span;

  template <typename... Actions>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Actions>(action) || ...);
  }
};

inline constexpr std::string_view recover_partitions = "RECOVER PARTITIONS";
inline constexpr std::string_view dialect_key = "table.sql-dialect";

}  // namespace hivelink::sql

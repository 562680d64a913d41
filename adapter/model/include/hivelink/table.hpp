#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/data_type.hpp"

namespace hivelink {

using Properties = std::map<std::string, std::string, std::less<>>;

/// Names a table, view or function in a catalog.
struct ObjectPath {
  std::string database;
  std::string name;

  friend auto operator<=>(const ObjectPath&, const ObjectPath&) = default;
};

/// `database`.`name`
[[nodiscard]] std::string to_string(const ObjectPath& path);

enum class ColumnKind { physical, metadata, computed };

struct Column {
  std::string name;
  DataType type;
  std::string comment;
  ColumnKind kind = ColumnKind::physical;
  std::string metadata_key;  ///< Of a metadata column; empty when it is the column's name.
  bool is_virtual = false;   ///< Of a metadata column.
  std::string expression;    ///< Of a computed column, in the form Flink stores.
  /// Flink stores the empty text of `COMMENT ''`. It means the same as no comment, so it is not compared.
  bool has_empty_comment = false;

  friend bool operator==(const Column& a, const Column& b);
};

struct Watermark {
  std::string column;
  std::string expression;  ///< In the form Flink stores.
  DataType type;           ///< The expression's.

  friend bool operator==(const Watermark&, const Watermark&) = default;
};

struct PrimaryKey {
  std::vector<std::string> columns;
  std::string name;  ///< Empty lets the catalog choose.

  friend bool operator==(const PrimaryKey&, const PrimaryKey&) = default;
};

struct SortColumn {
  std::string name;
  bool ascending = true;

  friend bool operator==(const SortColumn&, const SortColumn&) = default;
};

/// Where and how the files of a Hive table or partition lie.
struct Storage {
  std::string location;  ///< Empty lets the metastore choose.
  std::string input_format;
  std::string output_format;
  std::string serde;
  Properties serde_parameters;

  int bucket_count = -1;
  std::vector<std::string> bucket_columns;
  std::vector<SortColumn> sort_columns;

  std::vector<std::string> skewed_columns;
  std::vector<std::vector<std::string>> skewed_values;
  bool stored_as_directories = false;

  friend bool operator==(const Storage&, const Storage&) = default;
};

/// The storage for STORED AS `format`: textfile, sequencefile, rcfile, orc, parquet, avro or jsonfile, in any case.
/// @throws InvalidArgument for another name.
[[nodiscard]] Storage stored_as(std::string_view format);
/// The name for which `stored_as` gives these input and output formats and this serde, if there is one.
[[nodiscard]] std::optional<std::string_view> file_format_of(const Storage& storage);

struct ViewQuery {
  std::string original;
  std::string expanded;  ///< With every name in full; this is the text that engines run.

  friend bool operator==(const ViewQuery&, const ViewQuery&) = default;
};

/// A table or a view.
struct Table {
  /// Partition keys included.
  std::vector<Column> columns;
  std::optional<Watermark> watermark;
  std::optional<PrimaryKey> primary_key;
  std::vector<std::string> partition_keys;
  std::string comment;
  /// The WITH clause. A Hive-compatible table is read with `connector` = `hive` and its parameters, less `comment`,
  /// `is_generic`, `EXTERNAL` and `transient_lastDdlTime`. Flink's `hive.*` options (`hive.storage.file-format`,
  /// `hive.location-uri`, `hive.is-external`, ...) may be written here, and are read back in `storage` and `external`.
  Properties options;
  std::optional<ViewQuery> view;

  /// Of a Hive-compatible table; unset at creation means text files.
  std::optional<Storage> storage;
  bool external = false;

  /// Empty at creation means the connected user.
  std::string owner;

  [[nodiscard]] const Column* find_column(std::string_view name) const;

  friend bool operator==(const Table&, const Table&) = default;
};

/// True with `connector` = `hive` or `is_generic` = `false`: the table has Hive columns, and other engines can read it.
[[nodiscard]] bool is_hive_compatible(const Table& table);

/// Checks what holds for a table in any catalog, and makes its primary key columns NOT NULL. Catalogs call it.
/// @throws InvalidArgument, LimitExceeded; Diagnostic::column names the column at fault.
void validate(Table& table);

}  // namespace hivelink

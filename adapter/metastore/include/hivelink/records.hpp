#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hivelink/function.hpp"
#include "hivelink/parameters.hpp"
#include "hivelink/table.hpp"

// What a metastore holds, before any Flink meaning is read into it.
namespace hivelink {

/// The fields of a record that hivelink does not interpret. Only the Metastore that read the record looks inside.
/// An alter replaces the whole record, so pass this back unchanged; a new record has none.
using OtherFields = std::shared_ptr<const void>;

struct ColumnRecord {
  std::string name;
  std::string type;
  std::string comment;

  friend bool operator==(const ColumnRecord&, const ColumnRecord&) = default;
};

struct DatabaseRecord {
  std::string name;
  std::string description;
  std::string location;
  Properties parameters;
  std::string owner;
  OtherFields other_fields;
};

struct TableRecord {
  std::string database;
  std::string name;
  std::string type;  ///< MANAGED_TABLE, EXTERNAL_TABLE, VIRTUAL_VIEW, MATERIALIZED_VIEW, ...
  std::string owner;
  std::int64_t create_time = 0;
  Parameters parameters;
  std::vector<ColumnRecord> columns;
  std::vector<ColumnRecord> partition_keys;
  Storage storage;
  std::string view_original_text;
  std::string view_expanded_text;
  OtherFields other_fields;

  friend bool operator==(const TableRecord&, const TableRecord&) = default;
};

struct NotNullRecord {
  std::string column;
  std::string name;  ///< Empty at creation lets the metastore choose.

  friend bool operator==(const NotNullRecord&, const NotNullRecord&) = default;
};

/// Written as Flink writes them: disabled, not validated, relied on. Reads return only those that are relied on.
struct ConstraintRecords {
  std::optional<PrimaryKey> primary_key;
  std::vector<NotNullRecord> not_null;

  friend bool operator==(const ConstraintRecords&, const ConstraintRecords&) = default;
};

struct PartitionRecord {
  std::vector<std::string> values;  ///< In key order, unescaped.
  Properties parameters;
  /// Shared, since a table's partitions nearly always have the same columns. Never null.
  std::shared_ptr<const std::vector<ColumnRecord>> columns;
  Storage storage;
  OtherFields other_fields;
};

struct FunctionRecord {
  std::string database;
  std::string name;
  std::string class_name;
  std::string owner;
  std::vector<Resource> resources;
  OtherFields other_fields;
};

}  // namespace hivelink

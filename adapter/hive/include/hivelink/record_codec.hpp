#pragma once

#include "hivelink/hive_catalog_options.hpp"
#include "hivelink/records.hpp"
#include "hivelink/table.hpp"

// Between Flink's view of an object and the record that a metastore holds for it. No I/O.
namespace hivelink {

struct StoredTable {
  TableRecord record;
  /// Always empty for a generic table, which keeps its key among its parameters.
  ConstraintRecords constraints;
};

/// `is_generic` decides; without it, having `flink.connector` or `flink.connector.type`.
[[nodiscard]] bool is_generic(const TableRecord& record);

/// The record for a new table or view, with its names in lower case. An unnamed key of a Hive-compatible table gets a
/// name that no other has, and reads back unnamed.
/// @throws InvalidArgument, UnsupportedType, LimitExceeded; Diagnostic::column names the column at fault.
[[nodiscard]] StoredTable encode_table(const ObjectPath& path, Table table, const HiveCatalogOptions& options = {});

/// Reads every layout that Flink has written since 1.9, and tables and views made by Hive. `warn` hears of columns
/// that only the table's serde knows.
/// @throws UnreadableTable
[[nodiscard]] Table decode_table(const TableRecord& record, const ConstraintRecords& constraints = {},
                                 const WarningHandler& warn = {});

/// `stored` with the differences between `before`, which is what it decodes to, and `after`. All else is kept.
/// @throws what encode_table throws, also for a change between generic and Hive-compatible, or table and view.
[[nodiscard]] StoredTable patch_table(StoredTable stored, const Table& before, Table after,
                                      const HiveCatalogOptions& options = {});

/// Writes the class and resources into `record`. A language other than Java becomes a prefix of the class name.
/// @throws InvalidArgument
void encode_function(const Function& function, FunctionRecord& record);
[[nodiscard]] Function decode_function(const FunctionRecord& record);

}  // namespace hivelink

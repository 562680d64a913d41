#pragma once

#include "hivelink/hive_catalog_options.hpp"
#include "hivelink/records.hpp"

// What can be stored, but may not work as its author expects.
namespace hivelink::detail {

/// Of those that are not in `before`.
void warn_of_long_values(const TableRecord& record, const Parameters& before, const HiveCatalogOptions& options);
void warn_of_serde_columns(const TableRecord& record, const WarningHandler& warn);
void warn_of_new_location(const TableRecord& record, std::string_view before, const WarningHandler& warn);
/// For a generic table without one.
void warn_of_missing_connector(const Table& table, const WarningHandler& warn);
/// Of readers that will not follow a change of a Hive table's columns.
void warn_of_changed_columns(const TableRecord& record, const Table& before, const Table& after,
                             const WarningHandler& warn);

}  // namespace hivelink::detail

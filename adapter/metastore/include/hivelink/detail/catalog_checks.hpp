#pragma once

#include <string>

#include "hivelink/catalog.hpp"
#include "hivelink/detail/catalog_errors.hpp"

// The checks that the writable catalogs have in common.
namespace hivelink::detail {

/// What a create or drop returns when it has nothing to do, unless it must fail.
template <typename Policy, typename Exception>
bool skip_or_throw(Policy policy, const Exception& error) {
  if (policy == Policy::fail) throw Exception(error);
  return false;
}

/// Flink's name for an unnamed key: `PK_a_b`.
[[nodiscard]] std::string flink_key_name(const PrimaryKey& key);

/// @throws InvalidArgument if one is a view and the other is not.
void check_still_table_or_view(const Table& before, const Table& after);
/// @throws InvalidArgument
void check_function(const Function& function);
/// @throws InvalidArgument for a negative figure.
void check_statistics(const TableStatistics& statistics);
/// `type` is null if the table has no such column.
/// @throws InvalidArgument
void check_statistics(const std::string& column, const DataType* type, const ColumnStatistics& statistics);

}  // namespace hivelink::detail

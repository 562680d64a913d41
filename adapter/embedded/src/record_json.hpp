#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hivelink/records.hpp"
#include "hivelink/statistics.hpp"

// The JSON in the SQLite store's rows. Its keys are part of the store's format.
namespace hivelink::detail {

/// What most partitions of a table have in common, and which is therefore stored once.
struct PartitionLayout {
  std::vector<ColumnRecord> columns;
  Storage storage;  ///< Less its location.
};

/// The rest of a partition.
struct PartitionRow {
  std::vector<std::string> values;
  std::string location;
  Properties parameters;
};

/// Both exist for the two types above, the database, table, constraint and function records, and ColumnStatisticsMap.
template <typename Record>
[[nodiscard]] std::string to_json(const Record& record);
/// @throws std::exception if the text is not such a record.
template <typename Record>
[[nodiscard]] Record from_json(std::string_view text);

}  // namespace hivelink::detail

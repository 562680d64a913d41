#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace hivelink {

/// Of a table or a partition. An unset figure is unknown.
struct TableStatistics {
  std::optional<std::int64_t> row_count;
  std::optional<std::int64_t> file_count;
  std::optional<std::int64_t> total_size;
  std::optional<std::int64_t> raw_data_size;

  friend bool operator==(const TableStatistics&, const TableStatistics&) = default;
};

enum class StatisticsKind { boolean, integer, floating, decimal, string, binary, date, timestamp };

/// An int64 for integers, dates (days since 1970) and timestamps (seconds); a double; a decimal's digits, as "-1.50".
using StatisticsBound = std::variant<std::monostate, std::int64_t, double, std::string>;

/// Of one column. Which figures apply depends on `kind`; the others stay at their defaults.
struct ColumnStatistics {
  StatisticsKind kind = StatisticsKind::integer;
  std::int64_t null_count = 0;
  std::int64_t distinct_count = 0;  ///< Not for boolean and binary.
  StatisticsBound min;              ///< For numbers, dates and timestamps.
  StatisticsBound max;
  std::int64_t max_length = 0;  ///< For string and binary.
  double average_length = 0;
  std::int64_t true_count = 0;  ///< For boolean.
  std::int64_t false_count = 0;

  friend bool operator==(const ColumnStatistics&, const ColumnStatistics&) = default;
};

using ColumnStatisticsMap = std::map<std::string, ColumnStatistics, std::less<>>;

}  // namespace hivelink

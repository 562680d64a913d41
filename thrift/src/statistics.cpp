#include <fmt/core.h>

#include "hivelink/detail/catalog_errors.hpp"
#include "hivelink/metastore_rules.hpp"
#include "remote_metastore.hpp"
#include "wire_records.hpp"

namespace hivelink::thrift {
namespace {

// Wide enough for Hive's 38 digits.
__extension__ using Unsigned128 = unsigned __int128;
constexpr std::size_t most_digits = 38;

/// The wire holds the digits as a big-endian two's complement number, and where the point goes.
StatisticsBound from_wire(const hms::Decimal& decimal) {
  if (decimal.unscaled.empty() || decimal.unscaled.size() > sizeof(Unsigned128)) return {};
  const bool negative = static_cast<signed char>(decimal.unscaled.front()) < 0;
  Unsigned128 value = negative ? ~Unsigned128{} : 0;
  for (const char byte : decimal.unscaled) value = value << 8 | static_cast<unsigned char>(byte);
  if (negative) value = -value;
  if (decimal.scale <= 0) return fmt::format("{}{}{:0<{}}", negative ? "-" : "", value, "", -decimal.scale);
  std::string digits = fmt::format("{:0{}}", value, decimal.scale + 1);
  return (negative ? "-" : "") + digits.insert(digits.size() - decimal.scale, ".");
}

StatisticsBound from_wire(std::int64_t value) { return value; }
StatisticsBound from_wire(double value) { return value; }
StatisticsBound from_wire(const hms::Date& date) { return date.daysSinceEpoch; }
StatisticsBound from_wire(const hms::Timestamp& timestamp) { return timestamp.secondsSinceEpoch; }

template <typename Value>
const Value& bound_as(const StatisticsBound& bound) {
  if (const auto* value = std::get_if<Value>(&bound)) return *value;
  throw InvalidArgument("the minimum or maximum in a column's statistics does not fit their kind");
}

void put_bound(hms::Decimal& wire, const StatisticsBound& bound) {
  const auto& text = bound_as<std::string>(bound);
  const bool negative = text.starts_with('-');
  std::string digits = text.substr(negative || text.starts_with('+') ? 1 : 0);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    wire.scale = static_cast<std::int16_t>(digits.size() - point);
  }
  const std::size_t significant = digits.size() - std::min(digits.size(), digits.find_first_not_of('0'));
  if (digits.empty() || digits.size() > 2 * most_digits || significant > most_digits ||
      !std::ranges::all_of(digits, detail::is_digit)) {
    throw InvalidArgument(
        fmt::format("{} is not a decimal of at most {} digits", detail::quote_string(text), most_digits));
  }
  Unsigned128 value = 0;
  for (const char digit : digits) value = value * 10 + static_cast<unsigned>(digit - '0');
  if (negative) value = -value;
  for (int shift = 120; shift >= 0; shift -= 8) wire.unscaled += static_cast<char>(value >> shift);
}

void put_bound(std::int64_t& wire, const StatisticsBound& bound) { wire = bound_as<std::int64_t>(bound); }
void put_bound(double& wire, const StatisticsBound& bound) { wire = bound_as<double>(bound); }
void put_bound(hms::Date& wire, const StatisticsBound& bound) { put_bound(wire.daysSinceEpoch, bound); }
void put_bound(hms::Timestamp& wire, const StatisticsBound& bound) { put_bound(wire.secondsSinceEpoch, bound); }

/// The structs of all kinds name their figures alike, so these two copy whichever a struct has.
template <typename Wire>
ColumnStatistics figures_of(StatisticsKind kind, const Wire& wire) {
  ColumnStatistics column{.kind = kind, .null_count = wire.numNulls};
  if constexpr (requires { wire.numDVs; }) column.distinct_count = wire.numDVs;
  if constexpr (requires { wire.lowValue; }) {
    if (wire.__isset.lowValue) column.min = from_wire(wire.lowValue);
    if (wire.__isset.highValue) column.max = from_wire(wire.highValue);
  } else if constexpr (requires { wire.maxColLen; }) {
    column.max_length = wire.maxColLen;
    column.average_length = wire.avgColLen;
  } else {
    column.true_count = wire.numTrues;
    column.false_count = wire.numFalses;
  }
  return column;
}

template <typename Wire>
Wire figures_as(const ColumnStatistics& column) {
  Wire wire;
  wire.numNulls = column.null_count;
  if constexpr (requires { wire.numDVs; }) wire.numDVs = column.distinct_count;
  if constexpr (requires { wire.lowValue; }) {
    wire.__isset.lowValue = !std::holds_alternative<std::monostate>(column.min);
    wire.__isset.highValue = !std::holds_alternative<std::monostate>(column.max);
    if (wire.__isset.lowValue) put_bound(wire.lowValue, column.min);
    if (wire.__isset.highValue) put_bound(wire.highValue, column.max);
  } else if constexpr (requires { wire.maxColLen; }) {
    wire.maxColLen = column.max_length;
    wire.avgColLen = column.average_length;
  } else {
    wire.numTrues = column.true_count;
    wire.numFalses = column.false_count;
  }
  return wire;
}

std::optional<ColumnStatistics> from_wire(const hms::ColumnStatisticsData& wire) {
  using enum StatisticsKind;
  if (wire.__isset.booleanStats) return figures_of(boolean, wire.booleanStats);
  if (wire.__isset.longStats) return figures_of(integer, wire.longStats);
  if (wire.__isset.doubleStats) return figures_of(floating, wire.doubleStats);
  if (wire.__isset.decimalStats) return figures_of(decimal, wire.decimalStats);
  if (wire.__isset.stringStats) return figures_of(string, wire.stringStats);
  if (wire.__isset.binaryStats) return figures_of(binary, wire.binaryStats);
  if (wire.__isset.dateStats) return figures_of(date, wire.dateStats);
  if (wire.__isset.timestampStats) return figures_of(timestamp, wire.timestampStats);
  return std::nullopt;
}

void put_figures(hms::ColumnStatisticsData& wire, const ColumnStatistics& column) {
  switch (column.kind) {
    using enum StatisticsKind;
    case boolean: return wire.__set_booleanStats(figures_as<hms::BooleanColumnStatsData>(column));
    case integer: return wire.__set_longStats(figures_as<hms::LongColumnStatsData>(column));
    case floating: return wire.__set_doubleStats(figures_as<hms::DoubleColumnStatsData>(column));
    case decimal: return wire.__set_decimalStats(figures_as<hms::DecimalColumnStatsData>(column));
    case string: return wire.__set_stringStats(figures_as<hms::StringColumnStatsData>(column));
    case binary: return wire.__set_binaryStats(figures_as<hms::BinaryColumnStatsData>(column));
    case date: return wire.__set_dateStats(figures_as<hms::DateColumnStatsData>(column));
    case timestamp: return wire.__set_timestampStats(figures_as<hms::TimestampColumnStatsData>(column));
  }
}

ColumnStatisticsMap from_wire(const std::vector<hms::ColumnStatisticsObj>& wire) {
  ColumnStatisticsMap statistics;
  for (const hms::ColumnStatisticsObj& column : wire) {
    if (auto figures = from_wire(column.statsData)) statistics.emplace(column.colName, std::move(*figures));
  }
  return statistics;
}

hms::ColumnStatistics to_wire(const TableRecord& table, const std::string& partition_name,
                              const ColumnStatisticsMap& statistics) {
  hms::ColumnStatistics wire;
  wire.__set_engine("hive");
  wire.statsDesc.isTblLevel = partition_name.empty();
  wire.statsDesc.dbName = table.database;
  wire.statsDesc.tableName = table.name;
  wire.statsDesc.__set_lastAnalyzed(unix_time());
  if (!partition_name.empty()) wire.statsDesc.__set_partName(partition_name);
  for (const auto& [name, figures] : statistics) {
    const auto column = std::ranges::find(table.columns, name, &ColumnRecord::name);
    if (column == table.columns.end()) {
      throw InvalidArgument(
          fmt::format("table {} has no column {}", to_string(path_of(table)), detail::quote_identifier(name)));
    }
    hms::ColumnStatisticsObj& entry = wire.statsObj.emplace_back();
    entry.colName = name;
    entry.colType = column->type;
    put_figures(entry.statsData, figures);
  }
  return wire;
}

template <typename Wire>
Wire request_for(const TableRecord& table) {
  Wire request;
  request.dbName = table.database;
  request.tblName = table.name;
  for (const ColumnRecord& column : table.columns) request.colNames.push_back(column.name);
  return request;
}

}  // namespace

ColumnStatisticsMap RemoteMetastore::get_column_statistics(const TableRecord& table,
                                                           const std::string& partition_name) {
  if (table.columns.empty()) return {};
  if (partition_name.empty()) {
    auto request = request_for<hms::TableStatsRequest>(table);
    set_catalog(request);
    return from_wire(caller_.read(&Client::get_table_statistics_req, request).tableStats);
  }
  auto request = request_for<hms::PartitionsStatsRequest>(table);
  request.partNames = {partition_name};
  set_catalog(request);
  const hms::PartitionsStatsResult result = caller_.read(&Client::get_partitions_statistics_req, request);
  return result.partStats.empty() ? ColumnStatisticsMap() : from_wire(result.partStats.begin()->second);
}

void RemoteMetastore::set_column_statistics(const TableRecord& table, const std::string& partition_name,
                                            const ColumnStatisticsMap& statistics) {
  if (statistics.empty()) return;
  for (const auto& [name, figures] : statistics) {
    if (figures.kind == StatisticsKind::timestamp && server_info().generation != ServerGeneration::hive4) {
      throw Unsupported(fmt::format("column {}: statistics of timestamps need a metastore of Hive 4",
                                    detail::quote_identifier(name)));
    }
  }
  hms::ColumnStatistics wire = to_wire(table, partition_name, statistics);
  set_catalog(wire.statsDesc);
  const auto send = [&](Client& client) {
    partition_name.empty() ? client.update_table_column_statistics(wire)
                           : client.update_partition_column_statistics(wire);
  };
  const auto read_back = [&] {
    const ColumnStatisticsMap stored = get_column_statistics(table, partition_name);
    const bool all = std::ranges::all_of(from_wire(wire.statsObj), [&](const auto& ours) {
      const auto theirs = stored.find(ours.first);
      return theirs != stored.end() && theirs->second == ours.second;
    });
    return all ? Finding::applied : Finding::not_applied;
  };
  try {
    caller_.write({.what = "setting column statistics of table " + to_string(path_of(table)),
                   .send = send,
                   .read_back = read_back});
  } catch (const Refusal&) {
    require_table(path_of(table));
    if (!partition_name.empty() && get_partitions(path_of(table), {&partition_name, 1}).empty()) {
      throw detail::no_partition(path_of(table), partition_name);
    }
    throw;
  }
}

}  // namespace hivelink::thrift

#include <fmt/format.h>

#include "catalog_state.hpp"
#include "layouts.hpp"

namespace hivelink {
namespace {

struct Figure {
  std::string_view key;
  std::optional<std::int64_t> TableStatistics::* member;
};

constexpr auto figures = std::to_array<Figure>({
    {"numRows", &TableStatistics::row_count},
    {"numFiles", &TableStatistics::file_count},
    {"totalSize", &TableStatistics::total_size},
    {"rawDataSize", &TableStatistics::raw_data_size},
});

TableStatistics read_figures(const Properties& parameters) {
  TableStatistics statistics;
  for (const auto& [key, member] : figures) {
    const std::string* text = detail::find_value(parameters, key);
    const auto number = text != nullptr ? detail::parse_number<std::int64_t>(*text) : std::nullopt;
    // Hive and Flink write -1 for "unknown".
    if (number >= 0) statistics.*member = number;
  }
  return statistics;
}

void write_figures(const TableStatistics& statistics, Properties& parameters) {
  if (read_figures(parameters) == statistics) return;
  for (const auto& [key, member] : figures) {
    detail::take(parameters, key);
    if (const auto& number = statistics.*member) parameters.emplace(key, std::to_string(*number));
  }
  // With this marker Hive answers count(*) from the figures, which it has not counted itself.
  detail::take(parameters, "COLUMN_STATS_ACCURATE");
}

}  // namespace

TableStatistics HiveCatalog::get_statistics(const ObjectPath& table, const PartitionSpec& partition) const {
  const TableRecord record = state_->table(table);
  return read_figures(partition.empty() ? Properties(record.parameters)
                                        : state_->partition(state_->scheme(record), partition).parameters);
}

void HiveCatalog::set_statistics(const ObjectPath& table, const TableStatistics& statistics,
                                 const PartitionSpec& partition) {
  detail::check_statistics(statistics);
  if (!partition.empty()) {
    alter_partition(
        table, partition, [&](Partition& stored) { write_figures(statistics, stored.properties); }, IfMissing::fail);
    return;
  }
  state_->retry_on_conflict(table, IfMissing::fail, [&](const TableRecord& record) {
    TableRecord after = record;
    Properties parameters = record.parameters;
    write_figures(statistics, parameters);
    after.parameters = parameters;
    if (after.parameters != record.parameters) state_->swap_table(record, std::move(after));
  });
}

std::string HiveCatalog::State::statistics_target(const TableRecord& record, const PartitionSpec& spec) const {
  if (spec.empty()) return {};
  const detail::PartitionScheme keys = scheme(record);
  return keys.name_of(keys.spec_of(partition(keys, spec).values));
}

ColumnStatisticsMap HiveCatalog::get_column_statistics(const ObjectPath& table, const PartitionSpec& partition) const {
  const TableRecord record = state_->table(table);
  const std::string target = state_->statistics_target(record, partition);
  return record.columns.empty() ? ColumnStatisticsMap{} : metastore_->get_column_statistics(record, target);
}

void HiveCatalog::set_column_statistics(const ObjectPath& table, const ColumnStatisticsMap& statistics,
                                        const PartitionSpec& partition) {
  const TableRecord record = state_->table(table);
  const std::string target = state_->statistics_target(record, partition);
  if (statistics.empty()) return;
  if (is_generic(record) || is_view(record)) {
    throw Unsupported(
        fmt::format("a metastore keeps column statistics only for Hive-compatible tables, and {} is not one",
                    to_string(path_of(record))));
  }
  std::map<std::string_view, std::string_view> types;
  for (const ColumnRecord& column : record.columns) types.emplace(column.name, column.type);
  ColumnStatisticsMap folded;
  for (const auto& [name, column] : statistics) {
    const std::string key = detail::to_lower(name);
    if (std::ranges::count(record.partition_keys, key, &ColumnRecord::name) > 0 ||
        !folded.emplace(key, column).second) {
      throw InvalidArgument({.message = fmt::format("column {}: it is a partition key, or is given twice",
                                                    detail::quote_identifier(name)),
                             .column = name});
    }
    const auto found = types.find(key);
    const DataType type = found == types.end() ? DataType() : to_flink(parse_hive_type(found->second), key);
    detail::check_statistics(name, found == types.end() ? nullptr : &type, column);
  }
  metastore_->set_column_statistics(record, target, folded);
}

}  // namespace hivelink

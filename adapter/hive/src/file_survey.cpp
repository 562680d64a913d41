#include "file_survey.hpp"

#include <algorithm>
#include <array>

#include "batches.hpp"
#include "hivelink/metastore_rules.hpp"
#include "layouts.hpp"
#include "partition_reads.hpp"

namespace hivelink::detail {
namespace {

/// Listing a database takes about as long as reading this many tables.
constexpr std::size_t listing_cost = 10;

std::string name_of(const TableRecord& table) { return to_string(path_of(table)); }

/// Where readers look for the table's files. A generic table's own directory is not among them.
std::array<std::string_view, 3> data_locations(const TableRecord& table) {
  if (is_generic(table)) return {table.parameters.get("flink.path").value_or("")};
  return {table.storage.location, spark_path(table), iceberg_metadata(table)};
}

void add_table(Occupancy& tables, const TableRecord& table) {
  const std::string name = name_of(table);
  for (const std::string_view location : data_locations(table)) tables.add(location, name);
}

}  // namespace

std::string_view spark_path(const TableRecord& table) {
  const std::string* path = find_value(table.storage.serde_parameters, spark_path_key);
  return path != nullptr ? *path : std::string_view();
}

std::string_view iceberg_metadata(const TableRecord& table) {
  return table.parameters.get(iceberg_metadata_key).value_or("");
}

void FileSurvey::read_database(const std::string& database) {
  if (surveyed_.contains(database)) return;
  std::vector<std::string> names = metastore_.list_tables(database);
  const bool complete = names.size() <= budget_;
  if (!complete) names.resize(budget_);
  budget_ -= std::min(budget_, names.size() + listing_cost);
  const MetastoreTraits& traits = metastore_.traits();
  try {
    Batches<std::string>(names, traits.table_batch, traits.connections)
        .stream(
            {}, [&](auto batch) { return metastore_.get_tables(database, batch); },
            [&](auto /*batch*/, const std::vector<TableRecord>& tables) {
              for (const TableRecord& table : tables) {
                add_table(tables_, table);
                strays_.add(table);
              }
            });
    surveyed_.emplace(database, complete);
  } catch (const DatabaseNotFound&) {
    surveyed_.emplace(database, true);
  }
}

/// Returns whether all that count were read.
bool FileSurvey::read_tables(const TableRecord& table) {
  read_database(table.database);
  bool complete = surveyed_[table.database];
  // A generic table has no files of its own, so it does not pay for a search of partitions or other databases.
  if (is_generic(table)) return complete;
  complete = strays_.read(metastore_, table.name) && complete;
  if (!databases_) databases_ = metastore_.list_databases();
  for (const std::string& database : *databases_) {
    try {
      if (budget_ > 0) read_database(database);
    } catch (const MetastoreError&) {  // Such as a database that this user may not read.
      surveyed_.emplace(database, false);
    }
    const auto found = surveyed_.find(database);
    complete = complete && found != surveyed_.end() && found->second;
  }
  return complete;
}

void FileSurvey::read_partitions(const TableRecord& table) {
  if (partitioned_ != table.name) {
    partitioned_.clear();
    partitions_.clear();
    unread_partitions_ = metastore_.list_partition_names(path_of(table), {});
  }
  for_each_partition(metastore_, path_of(table), unread_partitions_, [&](const PartitionRecord& partition) {
    partitions_.add(partition.storage.location, stored_partition_name(table, partition.values));
  });
  unread_partitions_.clear();
  partitioned_ = table.name;
}

void FileSurvey::read_written_tables() {
  for (; !unread_tables_.empty(); unread_tables_.erase(unread_tables_.begin())) {
    const std::optional<TableRecord> table = metastore_.get_table(*unread_tables_.begin());
    if (!table) continue;
    add_table(tables_, *table);
    strays_.add(*table);
  }
}

std::string FileSurvey::sharer_of(const std::string& location, const FilesAtStake& stake, Reach reach) const {
  const std::string own_name = name_of(stake.table);
  const std::string* other = tables_.find(location, reach, [&](const std::string& name) { return name == own_name; });
  if (other != nullptr) return "table " + *other;
  other = strays_.find(location, reach, stake.table.name);
  if (other != nullptr) return "a partition of table " + to_string(ObjectPath{home_, *other});
  if (stake.partitions.empty()) return {};
  if (is_within(stake.table.storage.location, location)) return "the table itself";
  other = partitions_.find(location, reach, [&](const std::string& name) {
    if (std::ranges::binary_search(stake.partitions, name)) return true;
    // It may have been dropped or moved since the survey.
    const std::vector<std::string> now = partition_locations(metastore_, path_of(stake.table), {&name, 1});
    return now.empty() || !shares(now.front(), location, reach);
  });
  return other != nullptr ? "partition " + *other : "";
}

FileSurvey::Finding FileSurvey::find_sharer(const FilesAtStake& stake, Reach reach) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point start = Clock::now();
  if (start >= valid_until_ || stake.table.database != home_) {
    home_ = stake.table.database;
    tables_.clear();
    unread_tables_.clear();
    strays_ = StrayPartitions(home_);
    surveyed_.clear();
    databases_.reset();
    partitioned_.clear();
    budget_ = options_.shared_files_search_limit;
    valid_until_ = start + std::chrono::seconds(1);
  }
  read_written_tables();
  const bool complete = read_tables(stake.table);
  if (!stake.partitions.empty()) read_partitions(stake.table);
  // However slow the survey, a long run of drops spends at most a fifth of its time on it.
  valid_until_ += (Clock::now() - start) * 5;

  for (const std::string& location : stake.locations) {
    if (std::string sharer = sharer_of(location, stake, reach); !sharer.empty()) return {std::move(sharer), location};
  }
  return {.complete = complete};
}

void FileSurvey::written(const ObjectPath& table) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < valid_until_) unread_tables_.insert(table);
}

void FileSurvey::end() {
  const std::scoped_lock lock(mutex_);
  valid_until_ = {};
}

void FileSurvey::forget(const TableRecord& table) {
  const std::scoped_lock lock(mutex_);
  for (const std::string_view location : data_locations(table)) tables_.remove(location, name_of(table));
  strays_.remove(table);
  if (table.name == partitioned_) partitioned_.clear();
}

void FileSurvey::partitions_written(const TableRecord& table, std::span<const std::string> names) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= valid_until_) return;
  strays_.add(table);
  if (path_of(table) == ObjectPath{home_, partitioned_})
    unread_partitions_.insert(unread_partitions_.end(), names.begin(), names.end());
}

}  // namespace hivelink::detail

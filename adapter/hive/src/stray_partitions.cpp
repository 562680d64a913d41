#include "stray_partitions.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "hivelink/detail/map_keys.hpp"
#include "hivelink/detail/parallel.hpp"
#include "hivelink/metastore_rules.hpp"
#include "partition_reads.hpp"

namespace hivelink::detail {
namespace {

/// The calls for a table take about as long as reading this many partitions.
constexpr std::ptrdiff_t table_cost = 50;

}  // namespace

void StrayPartitions::add(const TableRecord& table) {
  if (table.database != database_ || table.partition_keys.empty() || is_view(table)) return;
  strays_.erase(table.name);
  unread_.insert_or_assign(table.name, table.storage.location);
}

void StrayPartitions::remove(const TableRecord& table) {
  if (table.database != database_) return;
  strays_.erase(table.name);
  unread_.erase(table.name);
}

bool StrayPartitions::read(Metastore& metastore, const std::string& own) {
  std::vector<std::string> tables = keys_of(unread_);
  std::erase(tables, own);
  std::mutex mutex;
  const auto granted = [&](std::ptrdiff_t wanted) {
    const std::scoped_lock lock(mutex);
    complete_ = complete_ && wanted <= budget_;
    const std::ptrdiff_t taken = std::min(wanted, budget_);
    budget_ -= taken;
    return taken;
  };
  parallel_for(tables.size(), metastore.traits().connections, [&](std::size_t index) {
    if (granted(table_cost) == 0) return;
    const ObjectPath path{database_, tables[index]};
    try {
      std::vector<std::string> names = metastore.list_partition_names(path, {});
      // The last names are mostly the newest.
      std::ranges::sort(names);
      for (const std::string& location :
           partition_locations(metastore, path, std::span(names).last(granted(std::ssize(names))))) {
        if (is_within(location, unread_.at(path.name))) continue;
        const std::scoped_lock lock(mutex);
        strays_[path.name].add(location, path.name);
      }
    } catch (const TableNotFound&) {
      return;
    } catch (const MetastoreError&) {  // Such as a table that this user may not read.
      const std::scoped_lock lock(mutex);
      complete_ = false;
    }
  });
  for (const std::string& table : tables) unread_.erase(table);
  return complete_;
}

const std::string* StrayPartitions::find(std::string_view directory, Reach reach, const std::string& own) const {
  for (const auto& [table, locations] : strays_) {
    if (locations.find(directory, reach, [&](const std::string& name) { return name == own; }) != nullptr)
      return &table;
  }
  return nullptr;
}

}  // namespace hivelink::detail

#pragma once

#include <span>
#include <string>
#include <vector>

#include "batches.hpp"
#include "hivelink/metastore.hpp"

namespace hivelink::detail {

template <typename Visit>
void for_each_partition(Metastore& metastore, const ObjectPath& table, std::span<const std::string> names,
                        Visit visit) {
  Batches(names, metastore.traits().partition_batch, metastore.traits().connections)
      .stream(
          {}, [&](auto batch) { return metastore.get_partitions(table, batch); },
          [&](auto /*batch*/, std::vector<PartitionRecord>& records) { std::ranges::for_each(records, visit); });
}

inline std::vector<std::string> partition_locations(Metastore& metastore, const ObjectPath& table,
                                                    std::span<const std::string> names) {
  std::vector<std::string> found;
  for_each_partition(metastore, table, names, [&](PartitionRecord& partition) {
    if (!partition.storage.location.empty()) found.push_back(std::move(partition.storage.location));
  });
  return found;
}

}  // namespace hivelink::detail

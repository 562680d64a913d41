#pragma once

#include <string>
#include <unordered_set>

#include "hivelink/detail/partition_scheme.hpp"

namespace hivelink::partitions {

/// A table, read once for a piece of bulk work.
struct PartitionedTable {
  /// @throws TableNotFound, TableNotPartitioned
  PartitionedTable(const Catalog& source, const ObjectPath& table_path);

  /// The spec as the catalog would store it.
  /// @throws InvalidArgument, LimitExceeded if the catalog would refuse it.
  [[nodiscard]] PartitionSpec storable(const PartitionSpec& spec) const;
  [[nodiscard]] std::unordered_set<std::string> existing_names() const;

  const Catalog& catalog;
  ObjectPath path;
  Table definition;
  detail::PartitionScheme scheme;
};

}  // namespace hivelink::partitions

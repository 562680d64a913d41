#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hivelink/table.hpp"

namespace hivelink {

/// Partition keys with their values, unescaped. No value is NULL: Hive's default partition.
using PartitionSpec = std::map<std::string, std::optional<std::string>, std::less<>>;

inline constexpr std::string_view default_partition_name = "__HIVE_DEFAULT_PARTITION__";

struct Partition {
  PartitionSpec spec;
  /// Empty at creation means the partition's name below the table's location.
  std::string location;
  Properties properties;
  /// Unset at creation means the table's. Its own `location` is ignored on writing and empty on reading.
  std::optional<Storage> storage;

  friend bool operator==(const Partition&, const Partition&) = default;
};

/// `k=v/k=v` in the order of `keys`, escaped as Hive does. Keys that `spec` lacks are left out.
[[nodiscard]] std::string partition_name(std::span<const std::string> keys, const PartitionSpec& spec,
                                         std::string_view null_name = default_partition_name);

/// The reverse.
/// @throws InvalidArgument if a part has no `=`, or a key is repeated.
[[nodiscard]] PartitionSpec parse_partition_name(std::string_view name,
                                                 std::string_view null_name = default_partition_name);

}  // namespace hivelink

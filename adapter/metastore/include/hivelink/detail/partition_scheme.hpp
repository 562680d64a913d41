#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/catalog.hpp"

namespace hivelink::detail {

enum class KeyCase { sensitive, folded };

/// A table's partition keys: checks specs against them, and converts between specs, names and value lists.
class PartitionScheme {
 public:
  /// @throws TableNotPartitioned if there are no keys.
  PartitionScheme(ObjectPath table, std::vector<Field> keys, KeyCase key_case,
                  std::string null_name = std::string(default_partition_name));

  [[nodiscard]] const ObjectPath& table() const { return table_; }
  [[nodiscard]] const std::vector<Field>& keys() const { return keys_; }
  [[nodiscard]] const std::string& null_name() const { return null_name_; }

  /// @throws InvalidArgument if that is not one of the keys.
  [[nodiscard]] const Field& key(std::string_view name) const;

  /// With the keys spelt as the table's, and the placeholder for NULL as NULL.
  /// @throws InvalidArgument for an unknown or repeated key, or an empty value.
  [[nodiscard]] PartitionSpec partial(const PartitionSpec& spec) const;
  /// The same, for a spec that must give every key.
  [[nodiscard]] PartitionSpec complete(const PartitionSpec& spec) const;
  /// The same, for a partition about to be stored: each value must also be one of its key's type.
  [[nodiscard]] PartitionSpec storable(const PartitionSpec& spec) const;
  /// For a partition that exists, when these keys are about to replace ones of other types.
  /// @throws InvalidArgument
  void check_still_fits(std::string_view name) const;

  /// These take a complete spec.
  [[nodiscard]] std::string name_of(const PartitionSpec& spec) const;
  [[nodiscard]] std::vector<std::string> values_of(const PartitionSpec& spec) const;

  [[nodiscard]] PartitionSpec spec_of(std::string_view name) const;
  [[nodiscard]] PartitionSpec spec_of(std::span<const std::string> values) const;

 private:
  ObjectPath table_;
  std::vector<Field> keys_;
  std::vector<std::string> names_;
  KeyCase key_case_;
  std::string null_name_;
};

struct PartitionCondition;

/// A PartitionSelection, checked and ready to be applied.
///
/// `matches` alone decides. What is offered for the server only narrows the candidates, and never leaves out a match,
/// so the answer does not depend on the server's version or on its database's collation.
class PartitionFilter {
 public:
  /// The scheme must outlive the filter.
  /// @throws InvalidArgument, LimitExceeded
  PartitionFilter(const PartitionScheme& scheme, const PartitionSelection& selection);

  [[nodiscard]] bool selects_all() const { return spec_.empty() && !condition_; }
  [[nodiscard]] bool matches(const PartitionSpec& spec) const;

  /// For Metastore::list_partition_names.
  [[nodiscard]] std::vector<std::string> server_values() const;
  /// For Metastore::filter_partitions; empty if no part of the condition can go there.
  [[nodiscard]] std::string server_filter() const;

 private:
  const PartitionScheme* scheme_;
  PartitionSpec spec_;
  std::shared_ptr<const PartitionCondition> condition_;
};

}  // namespace hivelink::detail

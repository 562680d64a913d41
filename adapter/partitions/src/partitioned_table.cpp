#include "partitioned_table.hpp"

#include "hivelink/metastore_rules.hpp"

namespace hivelink::partitions {
namespace {

detail::PartitionScheme scheme_of(const Catalog& catalog, const ObjectPath& path, const Table& table) {
  std::vector<Field> keys;
  keys.reserve(table.partition_keys.size());
  for (const std::string& key : table.partition_keys) keys.push_back({key, table.find_column(key)->type});
  const bool folds = catalog.fold_name("A") == "a";
  return {path, std::move(keys), folds ? detail::KeyCase::folded : detail::KeyCase::sensitive};
}

}  // namespace

PartitionedTable::PartitionedTable(const Catalog& source, const ObjectPath& table_path)
    : catalog(source),
      path(table_path),
      definition(source.get_table(table_path)),
      scheme(scheme_of(source, table_path, definition)) {}

PartitionSpec PartitionedTable::storable(const PartitionSpec& spec) const {
  PartitionSpec result = scheme.storable(spec);
  check_lengths(PartitionRecord{.values = scheme.values_of(result)}, scheme.name_of(result));
  return result;
}

std::unordered_set<std::string> PartitionedTable::existing_names() const {
  std::unordered_set<std::string> names;
  catalog.for_each_partition_spec(path, {}, [&](PartitionSpec&& spec) { names.insert(scheme.name_of(spec)); });
  return names;
}

}  // namespace hivelink::partitions

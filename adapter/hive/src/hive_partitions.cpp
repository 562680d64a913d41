#include <fmt/format.h>

#include <atomic>
#include <unordered_set>
#include <utility>

#include "batches.hpp"
#include "catalog_state.hpp"
#include "hivelink/detail/text.hpp"
#include "layouts.hpp"

namespace hivelink {
namespace {

using detail::Batches;
using detail::PartitionFilter;
using detail::PartitionScheme;

struct NamedPartition {
  std::string name;
  Partition partition;
};

Partition decode_partition(const PartitionScheme& scheme, PartitionRecord record) {
  Partition partition{.spec = scheme.spec_of(record.values),
                      .location = std::exchange(record.storage.location, {}),
                      .properties = std::move(record.parameters),
                      .storage = std::move(record.storage)};
  detail::take(partition.properties, ddl_time_key);
  return partition;
}

/// Writes over `record`, whose storage and location stand where `partition` gives none. Returns the partition's name.
std::string encode_partition(const PartitionScheme& scheme, Partition partition, PartitionRecord& record) {
  const PartitionSpec spec = scheme.complete(partition.spec);
  if (auto location = detail::take(partition.properties, detail::location_option))
    partition.location = std::move(*location);
  if (partition.location.empty()) partition.location = std::move(record.storage.location);
  if (partition.storage) record.storage = std::move(*partition.storage);
  record.storage.location = std::move(partition.location);
  record.values = scheme.values_of(spec);
  record.parameters = std::move(partition.properties);
  std::string name = scheme.name_of(spec);
  check_lengths(record, name);
  return name;
}

/// Those that the filter matches, in the order of their names.
std::vector<NamedPartition> matching(const PartitionScheme& scheme, const PartitionFilter& filter,
                                     std::vector<PartitionRecord> records) {
  std::vector<NamedPartition> partitions;
  partitions.reserve(records.size());
  for (PartitionRecord& record : records) {
    Partition partition = decode_partition(scheme, std::move(record));
    if (filter.matches(partition.spec)) partitions.push_back({scheme.name_of(partition.spec), std::move(partition)});
  }
  if (!std::ranges::is_sorted(partitions, {}, &NamedPartition::name))
    std::ranges::sort(partitions, {}, &NamedPartition::name);
  return partitions;
}

/// Nothing if the server cannot narrow the selection to one batch.
std::optional<std::vector<NamedPartition>> select_on_server(Metastore& metastore, const PartitionScheme& scheme,
                                                            const PartitionFilter& filter) {
  const std::string text = filter.server_filter();
  auto records = text.empty() ? std::nullopt
                              : metastore.filter_partitions(scheme.table(), text, metastore.traits().partition_batch);
  if (!records) return std::nullopt;
  return matching(scheme, filter, std::move(*records));
}

std::vector<std::string> select_names(Metastore& metastore, const PartitionScheme& scheme,
                                      const PartitionFilter& filter) {
  std::vector<std::string> names = metastore.list_partition_names(scheme.table(), filter.server_values());
  if (!filter.selects_all())
    std::erase_if(names, [&](const std::string& name) { return !filter.matches(scheme.spec_of(name)); });
  std::ranges::sort(names);
  return names;
}

/// Nothing if the server refuses: a look at the table then gives the better reason.
std::optional<std::vector<std::string>> all_names_if_listed(Metastore& metastore, const ObjectPath& table) {
  try {
    std::vector<std::string> names = metastore.list_partition_names(table, {});
    std::ranges::sort(names);
    return names;
  } catch (const MetastoreError&) {
    return std::nullopt;
  }
}

}  // namespace

PartitionScheme HiveCatalog::State::scheme(const TableRecord& record) const {
  if (record.partition_keys.empty() && record.parameters.contains("flink.partition.keys.0.name")) {
    throw TableNotPartitioned(
        fmt::format("table {} is generic, so the metastore keeps no partitions for it", to_string(path_of(record))),
        "its connector finds them; `hivelink convert --to hive` makes a Hive table over the same files");
  }
  std::vector<Field> keys;
  for (const ColumnRecord& key : record.partition_keys) {
    try {
      keys.push_back({key.name, to_flink(parse_hive_type(key.type))});
    } catch (const Error&) {
      keys.push_back({key.name, DataType::varchar(metastore_limits::partition_value)});  // No Flink form: plain text.
    }
  }
  return {path_of(record), std::move(keys), detail::KeyCase::folded, metastore.traits().null_partition_name};
}

void HiveCatalog::State::check_partitions_still_fit(const TableRecord& before, const TableRecord& after) const {
  check_partition_keys_kept(before, after);
  if (std::ranges::equal(before.partition_keys, after.partition_keys, {}, &ColumnRecord::type, &ColumnRecord::type))
    return;
  const PartitionScheme keys = scheme(after);
  for (const std::string& name : metastore.list_partition_names(keys.table(), {})) keys.check_still_fits(name);
}

PartitionRecord HiveCatalog::State::partition(const PartitionScheme& keys, const PartitionSpec& spec) const {
  const std::string name = keys.name_of(keys.complete(spec));
  std::vector<PartitionRecord> found = metastore.get_partitions(keys.table(), {&name, 1});
  if (found.empty()) throw detail::no_partition(keys.table(), name);
  return std::move(found.front());
}

// Without the calls for the table's constraints.
std::vector<std::string> HiveCatalog::partition_keys(const ObjectPath& table) const {
  return decode_table(state_->table(table), {}).partition_keys;
}

void HiveCatalog::for_each_partition_spec(const ObjectPath& table, const PartitionSelection& selection,
                                          const std::function<void(PartitionSpec&&)>& on_spec) const {
  const PartitionScheme scheme = state_->scheme(state_->table(table));
  const PartitionFilter filter(scheme, selection);
  if (auto selected = select_on_server(*metastore_, scheme, filter)) {
    for (NamedPartition& item : *selected) on_spec(std::move(item.partition.spec));
    return;
  }
  for (const std::string& name : select_names(*metastore_, scheme, filter)) on_spec(scheme.spec_of(name));
}

void HiveCatalog::get_partitions(const ObjectPath& table, const PartitionSelection& selection,
                                 const std::function<void(Partition&&)>& on_partition, const Progress& progress) const {
  TableRecord record;
  std::optional<std::vector<std::string>> all_names;
  // Without a selection the names do not depend on the table's keys, so both are asked for in one round trip.
  const bool wants_all = selection.spec.empty() && selection.filter.empty();
  detail::parallel_for(wants_all ? 2 : 1, metastore_->traits().connections, [&](std::size_t task) {
    if (task == 0) {
      record = state_->table(table);
    } else {
      all_names = all_names_if_listed(*metastore_, detail::folded(table));
    }
  });
  const PartitionScheme scheme = state_->scheme(record);
  const PartitionFilter filter(scheme, selection);
  if (auto selected = select_on_server(*metastore_, scheme, filter)) {
    for (NamedPartition& item : *selected) on_partition(std::move(item.partition));
    if (progress) progress(selected->size(), selected->size());
    return;
  }
  const std::vector<std::string> names = all_names ? std::move(*all_names) : select_names(*metastore_, scheme, filter);
  Batches<std::string>(names, metastore_->traits().partition_batch, metastore_->traits().connections)
      .stream(
          progress,
          [&](auto batch) { return matching(scheme, filter, metastore_->get_partitions(scheme.table(), batch)); },
          [&](auto /*batch*/, std::vector<NamedPartition>& partitions) {
            for (NamedPartition& item : partitions) on_partition(std::move(item.partition));
          });
}

Partition HiveCatalog::get_partition(const ObjectPath& table, const PartitionSpec& spec) const {
  const PartitionScheme scheme = state_->scheme(state_->table(table));
  return decode_partition(scheme, state_->partition(scheme, spec));
}

std::size_t HiveCatalog::add_partitions(const ObjectPath& table, std::span<const Partition> partitions,
                                        IfExists if_exists, const Progress& progress) {
  const TableRecord record = state_->table(table);
  const PartitionScheme scheme = state_->scheme(record);

  // Everything is checked before the first batch leaves.
  std::vector<const Partition*> distinct;
  std::unordered_set<std::string> seen;
  for (const Partition& partition : partitions) {
    std::ignore = scheme.storable(partition.spec);
    PartitionRecord scratch;
    const auto [name, added] = seen.insert(encode_partition(scheme, partition, scratch));
    if (added) distinct.push_back(&partition);
    if (!added && if_exists == IfExists::fail) throw detail::partition_taken(scheme.table(), *name);
  }

  PartitionRecord blank{.columns = std::make_shared<const std::vector<ColumnRecord>>(record.columns),
                        .storage = record.storage};
  blank.storage.location.clear();
  std::atomic<std::size_t> added = 0;
  Batches<const Partition*>(distinct, metastore_->traits().partition_batch, metastore_->traits().connections)
      .run(progress, [&](std::span<const Partition* const> batch) {
        std::vector<PartitionRecord> records(batch.size(), blank);
        std::vector<std::string> names;
        names.reserve(batch.size());
        for (std::size_t i = 0; i < batch.size(); ++i) names.push_back(encode_partition(scheme, *batch[i], records[i]));
        added += metastore_->add_partitions(record, records, if_exists);
        state_->survey.partitions_written(record, names);
        state_->watch.partitions_written(scheme.table(), names);
      });
  return added;
}

void HiveCatalog::alter_partition(const ObjectPath& table, const PartitionSpec& spec, const Edit<Partition>& edit,
                                  IfMissing if_missing) {
  const auto lock = state_->lock_for_alter(detail::folded(table));
  const TableRecord table_record = state_->table(table);
  const PartitionScheme scheme = state_->scheme(table_record);
  PartitionRecord record;
  if (!detail::unless_ignored<PartitionNotFound>(if_missing, [&] { record = state_->partition(scheme, spec); })) return;
  const std::vector<std::string> values = record.values;
  const Partition before = decode_partition(scheme, record);
  Partition after = before;
  edit(after);
  if (after == before) return;
  // A server's rename takes no notice of a new location.
  if (after.spec != before.spec && after.location != before.location && !after.location.empty()) {
    const std::string location = std::exchange(after.location, before.location);
    alter_partition(table, spec, [&](Partition& renamed) { renamed = after; }, if_missing);
    return alter_partition(table, after.spec, [&](Partition& moved) { moved.location = location; }, if_missing);
  }
  if (after.spec != before.spec) {
    after.spec = scheme.storable(after.spec);
    state_->files.check_rename(table_record, scheme.name_of(before.spec), before.location);
  }
  const std::string name = encode_partition(scheme, std::move(after), record);
  std::string& ddl_time = record.parameters[std::string(ddl_time_key)];
  ddl_time = detail::raised_ddl_time(ddl_time);
  metastore_->alter_partition(table_record, values, record);
  state_->survey.partitions_written(table_record, {&name, 1});
  if (record.values == values) return;
  state_->watch.partitions_written(scheme.table(), {&name, 1});
  if (state_->watch.active()) state_->warn(state_->files.note_on_rename(table_record, name, record.storage.location));
}

std::size_t HiveCatalog::drop_partitions(const ObjectPath& table, std::span<const PartitionSpec> specs,
                                         IfMissing if_missing, Files files, const Progress& progress) {
  const auto turn = state_->lock_for_alter(detail::folded(table));
  const TableRecord record = state_->table(table);
  const PartitionScheme scheme = state_->scheme(record);
  std::vector<std::string> names;
  names.reserve(specs.size());
  for (const PartitionSpec& spec : specs) names.push_back(scheme.name_of(scheme.complete(spec)));
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());

  // Hive 2 and 3 look the names up with a query that nests one level deeper for each, and overflow their stack.
  const std::size_t batch_size = std::min<std::size_t>(metastore_->traits().partition_batch, 200);
  // Each batch is refused as a whole; several must be checked before the first is dropped.
  if (if_missing == IfMissing::fail && names.size() > batch_size) {
    const std::vector<std::string> present = select_names(*metastore_, scheme, PartitionFilter(scheme, {}));
    for (const std::string& name : names) {
      if (!std::ranges::binary_search(present, name)) throw detail::no_partition(scheme.table(), name);
    }
  }
  const detail::FileGuard::Verdict verdict = state_->files.judge_drop(record, names, files);
  std::size_t dropped = 0;
  Batches<std::string>(names, batch_size, 1).run(progress, [&](auto batch) {
    dropped += metastore_->drop_partitions(scheme.table(), batch, if_missing, verdict.files);
    state_->survey.partitions_written(record, {});
  });
  state_->warn(verdict.note);
  return dropped;
}

}  // namespace hivelink

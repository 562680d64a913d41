#include <fmt/core.h>

#include <iterator>
#include <limits>
#include <map>

#include "hivelink/detail/catalog_errors.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/metastore_rules.hpp"
#include "read_back.hpp"
#include "remote_metastore.hpp"
#include "wire_records.hpp"

namespace hivelink::thrift {
namespace {

using Values = std::vector<std::string>;

constexpr std::int16_t all_partitions = -1;
/// How often a write is repeated after the server's database has rolled it back in favour of another writer.
constexpr int most_lost_races = 5;

Values values_in(std::string_view name) {
  Values values;
  for (const std::string_view part : detail::split(name, '/')) {
    for (auto& [key, value] : parse_partition_name(part)) {
      values.push_back(value ? std::move(*value) : std::string(default_partition_name));
    }
  }
  return values;
}

std::string counted(const ObjectPath& table, std::size_t partitions) {
  return fmt::format("{} of table {}", detail::counted(partitions, "partition"), to_string(table));
}

/// The server makes a pattern of the values, in which punctuation can mean something else.
bool is_literal_in_patterns(std::string_view value) {
  return std::ranges::all_of(value,
                             [](char c) { return detail::is_ascii_letter(c) || detail::is_digit(c) || c == '-'; });
}

bool matches(std::string_view name, std::span<const std::string> wanted) {
  const Values values = values_in(name);
  return wanted.size() <= values.size() &&
         std::equal(wanted.begin(), wanted.end(), values.begin(),
                    [](const std::string& ours, const std::string& theirs) { return ours.empty() || ours == theirs; });
}

}  // namespace

std::vector<std::string> RemoteMetastore::list_partition_names(const ObjectPath& table,
                                                               std::span<const std::string> values) {
  const auto is_any = [](const std::string& value) { return value.empty(); };
  Values pattern(values.begin(), values.end());
  std::ranges::replace_if(pattern, std::not_fn(is_literal_in_patterns), "");
  const std::string database = qualified(table.database);
  std::vector<std::string> names;
  try {
    names = std::ranges::all_of(pattern, is_any)
                ? caller_.read(&Client::get_partition_names, database, table.name, all_partitions)
                : caller_.read(&Client::get_partition_names_ps, database, table.name, pattern, all_partitions);
  } catch (const Refusal&) {
    if (get_table(table)) throw;
  }
  if (!std::ranges::all_of(values, is_any)) {
    std::erase_if(names, [&](const std::string& name) { return !matches(name, values); });
  }
  return names;
}

std::vector<PartitionRecord> RemoteMetastore::get_partitions(const ObjectPath& table,
                                                             std::span<const std::string> names) {
  const std::string database = qualified(table.database);
  std::vector<PartitionRecord> partitions;
  partitions.reserve(names.size());
  try {
    partition_reads_.for_each_part(names, [&](std::span<const std::string> part) {
      auto wire = caller_.read(&Client::get_partitions_by_names, database, table.name, {part.begin(), part.end()});
      std::ranges::move(from_wire(std::move(wire)), std::back_inserter(partitions));
    });
  } catch (const Refusal&) {
    require_table(table);
    throw;
  }
  return partitions;
}

// If none of the names exists, Hive 4.0 falls back on a query that nests one level deeper for each.
std::vector<PartitionRecord> RemoteMetastore::find_partitions(const ObjectPath& table,
                                                              std::span<const std::string> names) {
  std::vector<PartitionRecord> found;
  BatchLimit(200).for_each_part(names, [&](std::span<const std::string> part) {
    std::ranges::move(get_partitions(table, part), std::back_inserter(found));
  });
  return found;
}

std::optional<PartitionRecord> RemoteMetastore::get_partition(const TableRecord& table,
                                                              std::span<const std::string> values) {
  return unless_missing([&] {
    std::vector<hms::Partition> wire;
    wire.push_back(
        caller_.read(&Client::get_partition, qualified(table.database), table.name, {values.begin(), values.end()}));
    return std::move(from_wire(std::move(wire)).front());
  });
}

std::optional<std::vector<PartitionRecord>> RemoteMetastore::filter_partitions(const ObjectPath& table,
                                                                               const std::string& filter,
                                                                               std::size_t most) {
  most = std::min<std::size_t>(most, std::numeric_limits<std::int16_t>::max() - 1);
  try {
    auto wire = caller_.read(&Client::get_partitions_by_filter, qualified(table.database), table.name, filter,
                             static_cast<std::int16_t>(most + 1));
    if (wire.size() > most) return std::nullopt;
    return from_wire(std::move(wire));
  } catch (const Refusal&) {
    return std::nullopt;
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

/// One call of add_partitions.
class RemoteMetastore::PartitionAdder {
 public:
  PartitionAdder(RemoteMetastore& store, const TableRecord& table, IfExists if_exists)
      : store_(store), table_(table), path_(path_of(table)), ignore_existing_(if_exists == IfExists::ignore) {}

  std::size_t add(std::span<const PartitionRecord> partitions) {
    std::vector<PartitionRecord> batch(partitions.begin(), partitions.end());
    for (PartitionRecord& partition : batch) {
      partition.other_fields = nullptr;
      stamp(partition.parameters, now_);
    }
    for (int lost_races = 0; !batch.empty();) {
      try {
        return send(batch);
      } catch (const Refusal& refusal) {
        // The server's own check for existing partitions does not see a writer that has yet to commit.
        const Stored stored = read(batch);
        const auto exists = [&](const PartitionRecord& partition) { return stored.contains(partition.values); };
        if (!stored.empty() && !ignore_existing_) {
          throw detail::partition_taken(path_, stored_partition_name(table_, stored.begin()->first));
        }
        if (std::erase_if(batch, exists) > 0) continue;
        store_.require_table(path_);
        if (refusal.reason() != Reason::race || ++lost_races > most_lost_races) throw;
        pause(std::chrono::milliseconds(50) * lost_races);
      }
    }
    return 0;
  }

 private:
  using Stored = std::map<Values, PartitionRecord>;

  std::size_t send(std::span<const PartitionRecord> batch) {
    hms::AddPartitionsRequest request;
    request.dbName = table_.database;
    request.tblName = table_.name;
    request.ifNotExists = ignore_existing_;
    request.needResult = ignore_existing_;
    store_.set_catalog(request);
    request.parts.reserve(batch.size());
    std::size_t added = 0;
    Write write{.what = "adding " + counted(path_, batch.size()),
                .send =
                    [&](Client& client) {
                      hms::AddPartitionsResult result;
                      client.add_partitions_req(result, request);
                      added = ignore_existing_ ? result.partitions.size() : batch.size();
                    },
                .read_back = [&] { return judge(batch, added); },
                .batch_in_doubt = &in_doubt_};
    for (const PartitionRecord& partition : batch) {
      store_.set_catalog(request.parts.emplace_back(to_wire(table_, partition)));
      write.quotable.insert(write.quotable.end(), {&partition.parameters, &partition.storage.serde_parameters});
    }
    store_.caller_.write(write);
    // A lost attempt may have overtaken the one that was answered, which then found nothing left to add.
    if (in_doubt_ && added == 0) judge(batch, added);
    return added;
  }

  Stored read(std::span<const PartitionRecord> batch) {
    std::vector<std::string> names;
    names.reserve(batch.size());
    for (const PartitionRecord& partition : batch) names.push_back(stored_partition_name(table_, partition.values));
    Stored stored;
    for (PartitionRecord& partition : store_.find_partitions(path_, names)) {
      stored[partition.values] = std::move(partition);
    }
    return stored;
  }

  /// The batch is one transaction, so it has not happened while any partition is missing.
  Finding judge(std::span<const PartitionRecord> batch, std::size_t& ours) {
    const Stored stored = read(batch);
    ours = 0;
    bool foreign = false;
    for (const PartitionRecord& partition : batch) {
      const auto found = stored.find(partition.values);
      if (found == stored.end()) return Finding::not_applied;
      const Finding finding = judge_create(partition, found->second);
      ours += finding == Finding::applied ? 1 : 0;
      foreign |= finding == Finding::not_applied;
    }
    if (ignore_existing_ || ours == batch.size()) return Finding::applied;
    return foreign ? Finding::not_applied : Finding::unclear;
  }

  RemoteMetastore& store_;
  const TableRecord& table_;
  const ObjectPath path_;
  const bool ignore_existing_;
  const std::int64_t now_ = unix_time();
  bool in_doubt_ = false;
};

std::size_t RemoteMetastore::add_partitions(const TableRecord& table, std::span<const PartitionRecord> partitions,
                                            IfExists if_exists) {
  PartitionAdder adder(*this, table, if_exists);
  std::size_t added = 0;
  partition_writes_.for_each_part(partitions, [&](std::span<const PartitionRecord> part) { added += adder.add(part); });
  return added;
}

void RemoteMetastore::alter_partition(const TableRecord& table, std::span<const std::string> values,
                                      const PartitionRecord& partition) {
  const std::string name = stored_partition_name(table, values);
  const auto require_partition = [&] {
    std::optional<PartitionRecord> stored = get_partition(table, values);
    if (!stored) throw detail::no_partition(path_of(table), name);
    return std::move(*stored);
  };
  const PartitionRecord before = require_partition();
  const bool renames = !std::ranges::equal(values, partition.values);
  // A server's bulk reads leave out some fields of the serde, which Hive 4 would then clear. This read has them all.
  PartitionRecord whole = partition;
  whole.other_fields = before.other_fields;
  hms::Partition wire = to_wire(table, whole);
  set_catalog(wire);
  const std::string database = qualified(table.database);
  const auto send = [&](Client& client) {
    if (renames) return client.rename_partition(database, table.name, {values.begin(), values.end()}, wire);
    client.alter_partition_with_environment_context(database, table.name, wire, metadata_only());
  };
  const auto read_back = [&] {
    const std::optional<PartitionRecord> stored = get_partition(table, values);
    return renames ? judge_rename(before, partition, stored, get_partition(table, partition.values))
                   : judge_alter(before, partition, stored);
  };
  try {
    caller_.write({.what = fmt::format("{} partition {} of table {}", renames ? "renaming" : "altering", name,
                                       to_string(path_of(table))),
                   .send = send,
                   .read_back = read_back,
                   .quotable = {&partition.parameters, &partition.storage.serde_parameters, &before.parameters}});
  } catch (const Refusal&) {
    require_partition();
    if (renames && get_partition(table, partition.values)) {
      throw detail::partition_taken(path_of(table), stored_partition_name(table, partition.values));
    }
    throw;
  }
}

std::size_t RemoteMetastore::drop_partitions(const ObjectPath& table, std::span<const std::string> names,
                                             IfMissing if_missing, Files files) {
  std::size_t dropped = 0;
  partition_writes_.for_each_part(names, [&](std::span<const std::string> part) {
    dropped += drop_partition_batch(table, part, if_missing, files);
  });
  return dropped;
}

// Reading first gives the count, and the records by which a repeat knows that it drops nothing newer.
std::size_t RemoteMetastore::drop_partition_batch(const ObjectPath& table, std::span<const std::string> names,
                                                  IfMissing if_missing, Files files) {
  hms::DropPartitionsRequest request;
  request.dbName = table.database;
  request.tblName = table.name;
  request.deleteData = files == Files::remove_if_managed;
  request.parts.__isset.names = true;
  set_catalog(request);

  for (int lost_races = 0;; ++lost_races) {
    std::map<Values, PartitionRecord> before;
    for (PartitionRecord& partition : find_partitions(table, names)) before[partition.values] = std::move(partition);
    request.parts.names.clear();
    for (const std::string& name : names) {
      if (before.contains(values_in(name))) {
        request.parts.names.push_back(name);
      } else if (if_missing == IfMissing::fail) {
        throw detail::no_partition(table, name);
      }
    }
    if (request.parts.names.empty()) return 0;

    const auto send = [&](Client& client) {
      hms::DropPartitionsResult result;
      client.drop_partitions_req(result, request);
    };
    const auto read_back = [&] {
      const std::vector<PartitionRecord> left = find_partitions(table, request.parts.names);
      if (left.empty()) return Finding::applied;
      const auto is_old = [&](const PartitionRecord& partition) {
        const auto old = before.find(partition.values);
        return old != before.end() && is_same(old->second, partition);
      };
      return std::ranges::all_of(left, is_old) ? Finding::not_applied : Finding::unclear;
    };
    try {
      caller_.write({.what = "dropping " + counted(table, before.size()), .send = send, .read_back = read_back});
      return request.parts.names.size();
    } catch (const Refusal& refusal) {
      const bool raced = refusal.reason() == Reason::missing || refusal.reason() == Reason::race;
      if (!raced || lost_races == most_lost_races) throw;
    }
  }
}

}  // namespace hivelink::thrift

#include "read_back.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "hivelink/detail/text.hpp"
#include "hivelink/metastore_rules.hpp"

namespace hivelink::thrift {
namespace {

/// Parameters that a server sets, changes or removes by itself.
constexpr auto servers_keys = std::to_array<std::string_view>(
    {ddl_time_key, external_key, "COLUMN_STATS_ACCURATE", "DO_NOT_UPDATE_STATS", translated_key, "bucketing_version",
     purge_key, "numFiles", "numFilesErasureCoded", "numRows", "rawDataSize", "totalSize", "transactional",
     "transactional_properties"});

Properties without_servers_keys(Properties parameters) {
  std::erase_if(parameters, [](const auto& entry) { return std::ranges::count(servers_keys, entry.first) > 0; });
  return parameters;
}

/// An alter keeps the figures and markers that it is sent, though a server may add to them.
bool keeps_statistics(const Properties& sent, const Properties& stored) {
  return std::ranges::all_of(std::array{"numRows", "rawDataSize"}, [&](const char* key) {
    const auto ours = sent.find(key);
    const auto theirs = stored.find(key);
    return ours == sent.end() || theirs == stored.end() || ours->second == theirs->second;
  });
}

bool is_stored_form(const Properties& sent, const Properties& stored) {
  return without_servers_keys(sent) == without_servers_keys(stored) && keeps_statistics(sent, stored);
}

bool is_stored_form(const std::vector<ColumnRecord>& sent, const std::vector<ColumnRecord>& stored) {
  return std::ranges::equal(sent, stored, [](const ColumnRecord& ours, const ColumnRecord& theirs) {
    return detail::to_lower(ours.name) == detail::to_lower(theirs.name) && ours.type == theirs.type &&
           ours.comment == theirs.comment;
  });
}

/// The server fills in a missing location, and qualifies a bare path with its file system.
bool is_stored_form(Storage sent, const Storage& stored) {
  if (!sent.location.empty() && !location_key(stored.location).ends_with(location_key(sent.location))) return false;
  sent.location = stored.location;
  return sent == stored;
}

auto fields_of(const TableRecord& table) {
  return std::tie(table.database, table.name, table.type, table.owner, table.create_time, table.parameters,
                  table.columns, table.partition_keys, table.storage, table.view_original_text,
                  table.view_expanded_text);
}

template <typename Record>
Finding judge_stamped(const Record& sent, Record stored) {
  const auto ours = detail::parse_number<std::int64_t>(ddl_time(sent.parameters));
  const auto theirs = detail::parse_number<std::int64_t>(ddl_time(stored.parameters));
  if (theirs && theirs < ours) return Finding::not_applied;
  if (thrift::is_stored_form(sent, stored)) return Finding::applied;
  // It may be ours with a later change, or with parameters that a listener in the server added.
  Properties shared = stored.parameters;
  std::erase_if(shared, [&](const auto& entry) { return !sent.parameters.contains(entry.first); });
  stored.parameters = shared;
  return theirs != ours || thrift::is_stored_form(sent, stored) ? Finding::unclear : Finding::not_applied;
}

}  // namespace

bool is_stored_form(const DatabaseRecord& sent, const DatabaseRecord& stored) {
  // Not the location, for which Hive 4 may show a replacement.
  return sent.description == stored.description && sent.parameters == stored.parameters && sent.owner == stored.owner;
}

bool is_stored_form(const TableRecord& sent, const TableRecord& stored) {
  return sent.owner == stored.owner && is_stored_form(sent.parameters, stored.parameters) &&
         is_stored_form(sent.columns, stored.columns) && is_stored_form(sent.partition_keys, stored.partition_keys) &&
         is_stored_form(sent.storage, stored.storage) && sent.view_original_text == stored.view_original_text &&
         sent.view_expanded_text == stored.view_expanded_text;
}

bool is_stored_form(const PartitionRecord& sent, const PartitionRecord& stored) {
  return is_stored_form(sent.parameters, stored.parameters) && is_stored_form(*sent.columns, *stored.columns) &&
         is_stored_form(sent.storage, stored.storage);
}

bool is_stored_form(const FunctionRecord& sent, const FunctionRecord& stored) { return is_same(sent, stored); }

bool is_same(const DatabaseRecord& a, const DatabaseRecord& b) {
  return is_stored_form(a, b) && a.location == b.location;
}

bool is_same(const TableRecord& a, const TableRecord& b) { return fields_of(a) == fields_of(b); }

bool is_same(const PartitionRecord& a, const PartitionRecord& b) {
  return a.values == b.values && a.parameters == b.parameters && *a.columns == *b.columns && a.storage == b.storage;
}

bool is_same(const FunctionRecord& a, const FunctionRecord& b) {
  return a.class_name == b.class_name && a.owner == b.owner && a.resources == b.resources;
}

Finding judge_create(const TableRecord& sent, const TableRecord& stored) { return judge_stamped(sent, stored); }

Finding judge_create(const PartitionRecord& sent, const PartitionRecord& stored) { return judge_stamped(sent, stored); }

}  // namespace hivelink::thrift

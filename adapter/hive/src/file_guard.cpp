#include "file_guard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hivelink/detail/text.hpp"
#include "hivelink/metastore_rules.hpp"
#include "hivelink/record_codec.hpp"
#include "hivelink/secrets.hpp"
#include "partition_reads.hpp"

namespace hivelink::detail {
namespace {

std::string described(const TableRecord& table) { return "table " + to_string(path_of(table)); }

std::string described(const TableRecord& table, const std::string& partition) {
  return fmt::format("partition {} of {}", partition, described(table));
}

std::optional<Diagnostic> note_on_move(const std::string& what, const std::string& from, const std::string& to) {
  if (from == to) return std::nullopt;
  return Diagnostic{fmt::format("the files of {} moved from {} to {}", what, mask_text(from), mask_text(to))};
}

/// The directory of a generic table is empty, unless its connector writes there.
bool writes_into_own_directory(const TableRecord& table) {
  const auto covers = [&](std::string_view key) {
    return shares(table.parameters.get(key).value_or(""), table.storage.location, Reach::inside_or_above);
  };
  return is_generic(table) && (covers("flink.path") || covers("flink.warehouse"));
}

/// A server counts the files that it finds in a new table's directory, such as those of an earlier external table.
bool found_files(const TableRecord& table) {
  return parse_number<std::int64_t>(table.parameters.get("numFiles").value_or("")) > 0;
}

/// A managed table's directory follows its name, unless it was given another. Hive 4 moves even that one.
bool moves_with_name(const TableRecord& table) {
  if (is_view(table) || table.storage.location.empty()) return false;
  if (is_external(table)) return table.parameters.contains(translated_key);
  return to_lower(location_key(table.storage.location)).ends_with('/' + table.name + '/');
}

bool partitions_move(const TableRecord& table) {
  return !is_external(table) || table.parameters.contains(translated_key);
}

[[noreturn]] void refuse_move(const std::string& what, const std::string& location, const std::string& sharer) {
  throw Unsupported(
      fmt::format("renaming {} would move the directory {}, where {} has files", what, mask_text(location), sharer),
      "create it under the new name over the same files, then drop this one, which leaves them");
}

}  // namespace

bool FileGuard::may_delete(const TableRecord& table) const {
  const auto& only_below = metastore_.traits().removes_files_below;
  if (only_below == "" || table.storage.location.empty()) return false;
  // The embedded store makes no directories, so one that a generic table has is someone else's.
  if (is_generic(table) && (only_below || writes_into_own_directory(table))) return false;
  const bool depends_on_server = is_external(table) && is_marked_for_purging(table);
  return owns_files(table, depends_on_server ? metastore_.server_info().generation : ServerGeneration::embedded);
}

std::optional<Diagnostic> FileGuard::keep_files_left_behind(const TableRecord& before, TableRecord& after) {
  if (!owns_files(before, ServerGeneration::hive4) || !writes_into_own_directory(before) ||
      writes_into_own_directory(after)) {
    return std::nullopt;
  }
  Properties parameters = after.parameters;
  stop_purging(parameters);
  parameters.insert_or_assign(std::string(external_key), "TRUE");
  after.parameters = parameters;
  after.type = "EXTERNAL_TABLE";
  return Diagnostic{fmt::format("{} is now marked as external, so that a drop leaves its earlier files at {}",
                                described(after), mask_text(after.storage.location))};
}

FileGuard::Verdict FileGuard::judge_drop(const TableRecord& table, Files wanted) const {
  if (wanted == Files::keep || !may_delete(table)) return {};
  FilesAtStake stake{table};
  if (!table.partition_keys.empty()) {
    stake.locations =
        partition_locations(metastore_, path_of(table), metastore_.list_partition_names(path_of(table), {}));
  }
  const std::string& own = table.storage.location;
  std::erase_if(stake.locations, [&](const std::string& location) { return is_within(location, own); });
  stake.locations.insert(stake.locations.begin(), own);
  return judge(stake, described(table));
}

FileGuard::Verdict FileGuard::judge_drop(const TableRecord& table, std::span<const std::string> partitions,
                                         Files wanted) const {
  if (wanted == Files::keep || !may_delete(table)) return {};
  const FilesAtStake stake{table, partitions, partition_locations(metastore_, path_of(table), partitions)};
  if (stake.locations.empty()) return {};
  return judge(stake, fmt::format("{} of {}", counted(stake.locations.size(), "partition"), described(table)));
}

FileGuard::Verdict FileGuard::judge(const FilesAtStake& stake, const std::string& what) const {
  const std::vector<std::string>& locations = stake.locations;
  const std::string more = locations.size() > 1 ? " and " + counted(locations.size() - 1, "more place") : "";
  const auto kept = [&](const std::string& location, const std::string& why) {
    return Verdict{
        Files::keep,
        Diagnostic{
            .message = fmt::format("the files of {} stay at {}: {}", what, mask_text(location), why),
            .hint = more.empty() ? "" : fmt::format("none are deleted from {}{}", mask_text(locations.front()), more)}};
  };
  const auto& only_below = metastore_.traits().removes_files_below;
  for (const std::string& location : locations) {
    if (only_below && !is_within(location, *only_below))
      return kept(location, "this metastore deletes only in its own warehouse");
  }
  const bool generic = is_generic(stake.table);
  if (generic && found_files(stake.table)) return kept(locations.front(), "its connector did not write them");

  const FileSurvey::Finding found = survey_.find_sharer(stake, Reach::inside_or_above);
  if (!found.sharer.empty()) return kept(found.location, found.sharer + " has files there");
  if (generic) return {Files::remove_if_managed};
  return {
      Files::remove_if_managed,
      Diagnostic{
          .message = fmt::format("the files of {} were deleted from {}{}", what, mask_text(locations.front()), more),
          .hint =
              found.complete ? "" : "not every other table and partition could be checked for files in that place"}};
}

void FileGuard::refuse_shared_move(const FilesAtStake& stake, const std::string& home, const std::string& what) const {
  // Files that move within their home stay in sight of those who read all of that.
  const bool at_home = is_within(stake.locations.front(), home);
  const FileSurvey::Finding found = survey_.find_sharer(stake, at_home ? Reach::inside : Reach::inside_or_above);
  if (!found.sharer.empty()) refuse_move(what, found.location, found.sharer);
}

// A server replaces the table's path wherever that text occurs in a partition's location.
void FileGuard::refuse_repointed_partitions(const TableRecord& table) const {
  if (table.partition_keys.empty() || metastore_.server_info().generation == ServerGeneration::embedded) return;
  const std::string key = location_key(table.storage.location);
  const std::string path = key.substr(key.find('/'), key.size() - key.find('/') - 1);
  const std::vector<std::string> names = metastore_.list_partition_names(path_of(table), {});
  for (const std::string& location : partition_locations(metastore_, path_of(table), names)) {
    const std::string place = location_key(location);
    if (place.find(path, place.starts_with(key) ? key.size() - 1 : 0) == std::string::npos) continue;
    throw Unsupported(fmt::format("renaming {} would make the metastore point its partition at {} to another place",
                                  described(table), mask_text(location)),
                      "that location has the table's own path in it; move the partition's files first");
  }
}

void FileGuard::check_rename(const TableRecord& table) const {
  if (!moves_with_name(table)) return;
  const std::string& location = table.storage.location;
  if (writes_into_own_directory(table)) refuse_move(described(table), location, "its own connector");
  for (const auto& [engine, path] : {std::pair("Spark", spark_path(table)), {"Iceberg", iceberg_metadata(table)}}) {
    if (!is_within(path, location)) continue;
    throw Unsupported(fmt::format("renaming {} would move its location away from where {} looks for its files",
                                  described(table), engine),
                      fmt::format("rename it through {}", engine));
  }
  refuse_repointed_partitions(table);
  const std::optional<DatabaseRecord> database = metastore_.get_database(table.database);
  refuse_shared_move({table, {}, {location}}, database ? database->location : "", described(table));
}

void FileGuard::check_rename(const TableRecord& table, const std::string& partition,
                             const std::string& location) const {
  if (location.empty() || !partitions_move(table)) return;
  refuse_shared_move({table, {&partition, 1}, {location}}, table.storage.location, described(table, partition));
}

std::optional<Diagnostic> FileGuard::note_on_rename(const TableRecord& table, const std::string& new_name) const {
  if (!moves_with_name(table) || (is_generic(table) && !found_files(table))) return std::nullopt;
  const std::optional<TableRecord> renamed = metastore_.get_table({table.database, new_name});
  return renamed ? note_on_move(described(*renamed), table.storage.location, renamed->storage.location) : std::nullopt;
}

std::optional<Diagnostic> FileGuard::note_on_rename(const TableRecord& table, const std::string& new_partition,
                                                    const std::string& location) const {
  if (location.empty() || !partitions_move(table)) return std::nullopt;
  const std::vector<std::string> now = partition_locations(metastore_, path_of(table), {&new_partition, 1});
  return now.empty() ? std::nullopt : note_on_move(described(table, new_partition), location, now.front());
}

}  // namespace hivelink::detail

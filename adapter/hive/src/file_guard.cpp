#include "file_guard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batches.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/metastore_rules.hpp"
#include "hivelink/secrets.hpp"
#include "layouts.hpp"

namespace hivelink::detail {
namespace {

/// Listing a database takes about as long as reading this many tables.
constexpr std::size_t listing_cost = 10;

/// The directory of a generic table is empty, unless its connector writes there.
bool writes_into_own_directory(const TableRecord& table) {
  const auto path = table.parameters.get("flink.path");
  // A path is often given without the file system's host.
  const auto bare = [](std::string_view location) {
    const std::string key = location_key(location);
    return key.substr(key.find('/'));
  };
  return path && bare(*path).starts_with(bare(table.storage.location));
}

}  // namespace

bool FileGuard::owns(const TableRecord& table) {
  const bool depends_on_server = is_external(table) && is_marked_for_purging(table);
  return owns_files(table, depends_on_server ? metastore_.server_info().generation : ServerGeneration::embedded);
}

bool FileGuard::may_delete(const TableRecord& table, Files wanted) {
  return wanted == Files::remove_if_managed && metastore_.traits().removes_files_below != "" &&
         !table.storage.location.empty() && owns(table) && !(is_generic(table) && writes_into_own_directory(table));
}

void FileGuard::survey(const std::string& database) {
  if (surveyed_.contains(database)) return;
  std::vector<std::string> names = metastore_.list_tables(database);
  const bool complete = names.size() <= budget_;
  if (!complete) names.resize(budget_);
  budget_ -= std::min(budget_, names.size() + listing_cost);
  const MetastoreTraits& traits = metastore_.traits();
  try {
    Batches<std::string>(names, traits.table_batch, traits.connections)
        .stream(
            {}, [&](auto batch) { return metastore_.get_tables(database, batch); },
            [&](auto /*batch*/, const std::vector<TableRecord>& tables) {
              for (const TableRecord& table : tables) {
                if (!is_external(table) || table.storage.location.empty() || owns(table)) continue;
                external_.emplace(location_key(table.storage.location), ObjectPath{table.database, table.name});
              }
            });
    surveyed_.emplace(database, complete);
  } catch (const DatabaseNotFound&) {
    surveyed_.emplace(database, true);
  }
}

const ObjectPath* FileGuard::external_at(const std::string& location, const ObjectPath& except) const {
  const std::string key = location_key(location);
  for (const auto& [below, path] : with_prefix(external_, key)) {
    if (path != except) return &path;
  }
  for (std::size_t slash = key.find('/'); slash != std::string::npos; slash = key.find('/', slash + 1)) {
    const auto above = external_.find(std::string_view(key).substr(0, slash + 1));
    if (above != external_.end() && above->second != except) return &above->second;
  }
  return nullptr;
}

FileGuard::Verdict FileGuard::judge(const TableRecord& table, const std::vector<std::string>& locations,
                                    const std::string& what) {
  const MetastoreTraits& traits = metastore_.traits();
  const auto kept = [&](const std::string& location, const std::string& why) {
    return Verdict{Files::keep, Diagnostic{.message = fmt::format("the files of {} stay at {}: {}", what,
                                                                  mask_text(location), why)}};
  };
  for (const std::string& location : locations) {
    if (!traits.removes_files_below || is_within(location, *traits.removes_files_below)) continue;
    return is_generic(table) ? Verdict{} : kept(location, "this metastore deletes only in its own warehouse");
  }

  const std::scoped_lock lock(mutex_);
  const Clock::time_point start = Clock::now();
  if (start >= valid_until_ || table.database != home_) {
    home_ = table.database;
    external_.clear();
    surveyed_.clear();
    databases_.reset();
    budget_ = options_.shared_files_search_limit;
    valid_until_ = start + std::chrono::seconds(1);
  }
  survey(table.database);
  bool complete = surveyed_[table.database];
  // A generic table has no files of its own, so its drop does not pay for a search of other databases.
  if (!is_generic(table)) {
    if (!databases_) databases_ = metastore_.list_databases();
    for (const std::string& database : *databases_) {
      try {
        if (budget_ > 0) survey(database);
      } catch (const MetastoreError&) {  // Such as a database that this user may not read.
        surveyed_.emplace(database, false);
      }
      const auto found = surveyed_.find(database);
      complete = complete && found != surveyed_.end() && found->second;
    }
  }
  // However slow the survey, a long run of drops spends at most a fifth of its time on it.
  valid_until_ += (Clock::now() - start) * 5;

  for (const std::string& location : locations) {
    if (const ObjectPath* other = external_at(location, {table.database, table.name})) {
      return kept(location, fmt::format("the external table {} has files there", to_string(*other)));
    }
  }
  if (is_generic(table) || locations.empty()) return {Files::remove_if_managed};
  const std::string more = locations.size() > 1 ? fmt::format(" and {} more places", locations.size() - 1) : "";
  return {Files::remove_if_managed,
          Diagnostic{.message = fmt::format("the files of {} were deleted from {}{}", what,
                                            mask_text(locations.front()), more),
                     .hint = complete ? "" : "not every other table could be checked for files in that place"}};
}

void FileGuard::written() {
  const std::scoped_lock lock(mutex_);
  valid_until_ = {};
}

void FileGuard::dropped(const TableRecord& table) {
  const std::scoped_lock lock(mutex_);
  if (external_.empty()) return;
  auto [entry, end] = external_.equal_range(location_key(table.storage.location));
  while (entry != end)
    entry = entry->second == ObjectPath{table.database, table.name} ? external_.erase(entry) : std::next(entry);
}

}  // namespace hivelink::detail

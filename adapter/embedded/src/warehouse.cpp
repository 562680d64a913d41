#include "warehouse.hpp"

#include <fmt/core.h>

#include "hivelink/metastore_rules.hpp"

namespace hivelink::detail {
namespace {

namespace fs = std::filesystem;

/// With no slash at the end, so that a symbolic link is not followed.
fs::path local_path(const std::string& location) { return fs::path(location_key(location)).parent_path(); }

}  // namespace

std::string location_below(std::string_view directory, std::string_view name) {
  return directory.empty() ? "" : fmt::format("{}{}{}", directory, directory.ends_with('/') ? "" : "/", name);
}

Warehouse::Warehouse(const fs::path& directory) : location_(directory.empty() ? "" : "file:" + directory.string()) {}

std::string Warehouse::database_location(const std::string& name) const {
  return name == "default" ? location_ : location_below(location_, name + ".db");
}

std::string Warehouse::table_location(const DatabaseRecord& database, const std::string& name) const {
  if (location_.empty()) return {};
  std::string directory;
  for (const char c : name) directory += c == '/' ? "-47-" : std::string(1, c);  // As Hive spells it.
  return location_below(database.location, directory);
}

bool Warehouse::contains(const std::string& location) const {
  const bool local = location.starts_with("file:") || location.starts_with('/');
  if (!local || !is_within(location, location_) || is_within(location_, location)) return false;
  // A symbolic link on the way could lead out of it.
  std::error_code error;
  const fs::path root = fs::weakly_canonical(local_path(location_), error);
  return is_within(fs::weakly_canonical(local_path(location).parent_path(), error).string(), root.string());
}

void Warehouse::remove(const std::string& location) const {
  if (!contains(location)) return;
  std::error_code error;
  fs::remove_all(local_path(location), error);
  if (error) throw IoError(fmt::format("the drop is done, but {} could not be removed: {}", location, error.message()));
}

void Warehouse::move(const std::string& from, const std::string& to) const {
  std::error_code error;
  if (fs::exists(local_path(to), error) && !fs::is_empty(local_path(to), error)) {
    throw IoError(fmt::format("cannot move {} to {}, which holds files already", from, to));
  }
  if (!fs::exists(local_path(from), error)) return;
  fs::create_directories(local_path(to).parent_path(), error);
  if (!error) fs::rename(local_path(from), local_path(to), error);
  if (error) throw IoError(fmt::format("cannot move {} to {}: {}", from, to, error.message()));
}

}  // namespace hivelink::detail

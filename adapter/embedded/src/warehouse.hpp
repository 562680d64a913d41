#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "hivelink/records.hpp"

namespace hivelink::detail {

/// The local directory in which an embedded metastore chooses locations, and the only one whose files it touches.
class Warehouse {
 public:
  /// An empty `directory` chooses no locations and touches nothing.
  explicit Warehouse(const std::filesystem::path& directory);

  [[nodiscard]] const std::string& location() const { return location_; }
  [[nodiscard]] std::string database_location(const std::string& name) const;
  [[nodiscard]] std::string table_location(const DatabaseRecord& database, const std::string& name) const;

  /// True if `location` lies strictly below the warehouse.
  [[nodiscard]] bool contains(const std::string& location) const;
  /// Does nothing outside the warehouse.
  /// @throws IoError
  void remove(const std::string& location) const;
  /// Both must be in the warehouse. Does nothing if there is no directory at `from`.
  /// @throws IoError, also if there are files at `to`.
  void move(const std::string& from, const std::string& to) const;

 private:
  std::string location_;
};

/// `name` below `directory`; empty if that is.
[[nodiscard]] std::string location_below(std::string_view directory, std::string_view name);

}  // namespace hivelink::detail

#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "hivelink/hive_catalog_options.hpp"
#include "hivelink/metastore.hpp"
#include "occupancy.hpp"
#include "stray_partitions.hpp"

namespace hivelink::detail {

/// Where these engines look for a table's files, whatever its location says. Empty if they did not make it.
[[nodiscard]] std::string_view spark_path(const TableRecord& table);
[[nodiscard]] std::string_view iceberg_metadata(const TableRecord& table);

/// Directories that a server is about to delete or move.
struct FilesAtStake {
  const TableRecord& table;
  std::span<const std::string> partitions;  ///< Sorted names; none for the whole table.
  std::vector<std::string> locations;
};

/// Finds other tables and partitions that have files in those directories. Thread-safe.
class FileSurvey {
 public:
  FileSurvey(Metastore& metastore, const HiveCatalogOptions& options) : metastore_(metastore), options_(options) {}

  struct Finding {
    std::string sharer;  ///< As a message names it; empty if there is none.
    std::string location;
    bool complete = true;  ///< False if some tables or partitions were not read.
  };

  [[nodiscard]] Finding find_sharer(const FilesAtStake& stake, Reach reach);

  /// These keep what was read in step with this catalog's own writes. What those stored is read when it is needed,
  /// since only the server knows the locations that it chose. An alter is a `forget` and a `written`.
  void written(const ObjectPath& table);
  void forget(const TableRecord& table);
  /// With no names for a drop.
  void partitions_written(const TableRecord& table, std::span<const std::string> names);
  /// The next search starts afresh.
  void end();

 private:
  using Clock = std::chrono::steady_clock;

  bool read_tables(const TableRecord& table);
  void read_database(const std::string& database);
  void read_written_tables();
  void read_partitions(const TableRecord& table);
  [[nodiscard]] std::string sharer_of(const std::string& location, const FilesAtStake& stake, Reach reach) const;

  Metastore& metastore_;
  const HiveCatalogOptions& options_;

  std::mutex mutex_;
  /// One survey serves a run of drops and renames.
  Clock::time_point valid_until_;
  std::string home_;  // The database of those drops, which is read first.
  Occupancy tables_;
  std::set<ObjectPath> unread_tables_;
  StrayPartitions strays_;                // Of `home_`.
  std::map<std::string, bool> surveyed_;  // Databases, and whether all their tables were read.
  std::optional<std::vector<std::string>> databases_;
  std::size_t budget_ = 0;
  std::string partitioned_;  // The table in `home_` that `partitions_` belong to.
  Occupancy partitions_;
  std::vector<std::string> unread_partitions_;
};

}  // namespace hivelink::detail

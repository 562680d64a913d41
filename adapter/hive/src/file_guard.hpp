#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "hivelink/hive_catalog_options.hpp"
#include "hivelink/metastore.hpp"

namespace hivelink::detail {

/// Decides whether a drop may delete files. A server deletes a managed table's whole directory, even where an external
/// table has its files; so the other tables' locations are read first, and in that case the directory stays.
class FileGuard {
 public:
  FileGuard(Metastore& metastore, const HiveCatalogOptions& options) : metastore_(metastore), options_(options) {}

  struct Verdict {
    Files files = Files::keep;
    std::optional<Diagnostic> note;  ///< To be told once the drop is done.
  };

  /// True if a drop of this table, or of its partitions, could delete anything.
  [[nodiscard]] bool may_delete(const TableRecord& table, Files wanted);
  /// `locations` are those that would be deleted, and `what` names their owner for the note.
  [[nodiscard]] Verdict judge(const TableRecord& table, const std::vector<std::string>& locations,
                              const std::string& what);

  /// These keep what was read in step with this catalog's own writes.
  void written();
  void dropped(const TableRecord& table);

 private:
  using Clock = std::chrono::steady_clock;

  bool owns(const TableRecord& table);
  void survey(const std::string& database);
  [[nodiscard]] const ObjectPath* external_at(const std::string& location, const ObjectPath& except) const;

  Metastore& metastore_;
  const HiveCatalogOptions& options_;

  std::mutex mutex_;
  /// One survey serves a run of consecutive drops. Any other write of a table ends it, and so does `valid_until_`.
  Clock::time_point valid_until_;
  std::string home_;                                              // The database of those drops, which is read first.
  std::multimap<std::string, ObjectPath, std::less<>> external_;  // By location_key.
  std::map<std::string, bool> surveyed_;                          // Databases, and whether all their tables were read.
  std::optional<std::vector<std::string>> databases_;
  std::size_t budget_ = 0;
};

}  // namespace hivelink::detail

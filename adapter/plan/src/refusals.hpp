#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hivelink/metastore_rules.hpp"
#include "hivelink/plan.hpp"
#include "hivelink/record_codec.hpp"

namespace hivelink::plan {

/// Predicts what a metastore with default settings would refuse. It asks the server for its version only when the
/// answer depends on that. Thread-safe.
class Refusals {
 public:
  explicit Refusals(const HiveCatalog& catalog) : metastore_(catalog.metastore()) {}

  [[nodiscard]] std::optional<Diagnostic> of_database_alter(const Database& live, const Database& target) const;
  [[nodiscard]] std::optional<Diagnostic> of_create(const StoredTable& table);
  [[nodiscard]] std::optional<Diagnostic> of_alter(const ObjectPath& path, const Table& live, const Table& target);

  // Before Hive 4, a constraint's name is unique in the whole metastore. These follow the names in the tables seen.
  void note_stored_key(const ObjectPath& path, const Table& table);
  /// True for the drop of a table whose key has a name that another table is to get.
  [[nodiscard]] bool holds_wanted_key_name(const Change& drop) const;
  void check_key_names(std::vector<Change>& changes) const;

 private:
  [[nodiscard]] ServerGeneration generation() const { return metastore_.server_info().generation; }
  void check_new_constraints(StoredTable table, const std::optional<PrimaryKey>& old_key) const;
  void note_wanted_key(const ObjectPath& path, const std::string& name);

  Metastore& metastore_;
  std::mutex mutex_;
  std::map<ObjectPath, std::string> stored_keys_;
  std::map<std::string, std::set<ObjectPath>> wanted_keys_;
};

}  // namespace hivelink::plan

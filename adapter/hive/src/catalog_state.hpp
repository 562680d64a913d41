#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>

#include "file_guard.hpp"
#include "hivelink/detail/catalog_checks.hpp"
#include "hivelink/detail/partition_scheme.hpp"
#include "hivelink/hive_catalog.hpp"
#include "hivelink/metastore_rules.hpp"
#include "hivelink/record_codec.hpp"
#include "write_watch.hpp"

namespace hivelink {

/// What the parts of HiveCatalog share.
struct HiveCatalog::State {
  State(Metastore& store, const HiveCatalogOptions& settings)
      : metastore(store), options(settings), survey(store, settings), files(store, survey), watch(store, settings) {}

  Metastore& metastore;
  const HiveCatalogOptions& options;
  detail::FileSurvey survey;
  detail::FileGuard files;
  detail::WriteWatch watch;
  std::array<std::recursive_timed_mutex, 64> alter_locks;

  using Turn = std::unique_lock<std::recursive_timed_mutex>;
  /// Keeps this catalog's own threads from losing each other's changes where the server has no compare-and-swap, and
  /// from each being told that it dropped one object.
  [[nodiscard]] Turn lock_for_alter(const ObjectPath& path);

  void warn(const std::optional<Diagnostic>& diagnostic) const {
    if (diagnostic && options.warn) options.warn(*diagnostic);
  }

  /// Asks for the server's version only about a name that some server would refuse.
  void check_new_name(ObjectKind kind, const std::string& name) const;
  /// A server lists nothing for a missing database, and does not say that it is missing.
  [[nodiscard]] std::vector<std::string> listing(const std::string& database, std::vector<std::string> names) const;

  /// @throws TableNotFound
  [[nodiscard]] TableRecord table(const ObjectPath& path) const;
  /// Calls `change` with the table's record, and again with a fresh one after each swap that it loses.
  void retry_on_conflict(const ObjectPath& path, IfMissing if_missing,
                         const std::function<void(const TableRecord&)>& change);
  /// Replaces `before` with `after` unless someone else has written in between.
  void swap_table(const TableRecord& before, TableRecord after, Cascade cascade = Cascade::no);
  /// The same, and brings the constraints along. A failure puts the old constraints back.
  void swap_table_and_constraints(const StoredTable& before, StoredTable after, Cascade cascade);
  [[nodiscard]] bool drop(const TableRecord& table, IfMissing if_missing, Files wanted);

  /// @throws TableNotPartitioned
  [[nodiscard]] detail::PartitionScheme scheme(const TableRecord& table) const;
  /// A server lets a key's type change whatever values its partitions have.
  /// @throws InvalidArgument
  void check_partitions_still_fit(const TableRecord& before, const TableRecord& after) const;
  /// @throws PartitionNotFound
  [[nodiscard]] PartitionRecord partition(const detail::PartitionScheme& scheme, const PartitionSpec& spec) const;
  /// The name of a partition that exists, or for an empty spec the empty name that stands for the table.
  [[nodiscard]] std::string statistics_target(const TableRecord& table, const PartitionSpec& spec) const;
};

namespace detail {

/// The name under which a metastore is asked.
/// @throws InvalidArgument for one that a server would trim, and so take for another object's.
[[nodiscard]] std::string folded(std::string_view name);
inline ObjectPath folded(const ObjectPath& path) { return {folded(path.database), folded(path.name)}; }

/// The next `transient_lastDdlTime`: now, or past the old one if that is later. Two alters in one second must differ.
[[nodiscard]] std::string raised_ddl_time(std::string_view old);

/// Runs a write, and returns false in place of an `Expected` error if `policy` says to ignore that.
template <typename Expected, typename Policy, typename Write>
bool unless_ignored(Policy policy, Write write) {
  try {
    write();
    return true;
  } catch (const Expected&) {
    if (policy == Policy::fail) throw;
    return false;
  }
}

}  // namespace detail
}  // namespace hivelink

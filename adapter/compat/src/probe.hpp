#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/compat.hpp"
#include "hivelink/hive_catalog.hpp"

namespace hivelink::compat {

/// What one probe may touch. Most go through `catalog`, as a user would. Those about the server's own rules go to
/// `metastore`, since the catalog would refuse or repair the write before the server saw it.
struct Scratch {
  HiveCatalog& catalog;
  Metastore& metastore;
  /// This probe's own name for a table or function in the scratch database.
  ObjectPath path;
  /// Held while changing the scratch database itself, which all probes share.
  std::mutex& database_mutex;

  /// A second name of this probe's own.
  [[nodiscard]] ObjectPath other_path() const { return {path.database, path.name + "_b"}; }

  /// A Hive-compatible table at `path`, with the columns `a STRING, b INT`.
  [[nodiscard]] TableRecord new_record() const;
  /// Creates it and reads it back.
  [[nodiscard]] TableRecord round_trip(const TableRecord& record) const;
  [[nodiscard]] Table round_trip(const Table& table) const;
  [[nodiscard]] TableRecord read_record() const;
  /// Alters the scratch database and reads it back. It is restored afterwards.
  [[nodiscard]] DatabaseRecord round_trip_database(const Edit<DatabaseRecord>& edit) const;
};

/// How what was read differs from what was written; empty if it does not.
using Difference = std::string;

struct Probe {
  std::string group;
  std::string name;
  Expectation expectation;
  /// An Error from it is a refusal.
  std::function<Difference(const Scratch&)> run;
};

/// A server retries an overlong write for 20 seconds before it refuses, so this group starts first.
inline constexpr std::string_view slow_group = "long text";
/// A server on Derby deadlocks when constraints are written side by side, so these take turns.
inline constexpr std::string_view serial_group = "constraints";
inline constexpr std::string_view unicode_group = "non-ASCII text";

void add_table_probes(std::vector<Probe>& probes);
void add_partition_probes(std::vector<Probe>& probes);
void add_object_probes(std::vector<Probe>& probes);
void add_text_probes(std::vector<Probe>& probes);

/// An external Hive-compatible table with the columns `a STRING, b INT`.
[[nodiscard]] Table hive_table();
/// The same, partitioned by a third column `k`.
[[nodiscard]] Table partitioned_table(const DataType& key_type = DataType::string());
[[nodiscard]] Table generic_table();

[[nodiscard]] Difference compare_text(std::string_view written, std::string_view read);
[[nodiscard]] Difference unless(bool same, std::string_view difference);
/// Allows for what every server adds: a location, an owner, further parameters, a key's name.
[[nodiscard]] Difference compare_tables(Table written, const Table& read);
/// Adds a partition with this value for `k` to a new table, and lists it.
[[nodiscard]] Difference round_trip_partition(const Scratch& scratch, const std::optional<std::string>& value,
                                              const DataType& key_type = DataType::string());
/// Empty if there is no such key.
[[nodiscard]] std::string value_of(const Properties& properties, std::string_view key);

}  // namespace hivelink::compat

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "hivelink/metastore.hpp"
#include "occupancy.hpp"

namespace hivelink::detail {

/// The partitions of one database that lie outside their table's directory, as one does that was added from the
/// directory of a staging table.
class StrayPartitions {
 public:
  /// Reading more would be a heavy load on a shared metastore, for every drop.
  static constexpr std::ptrdiff_t most_partitions = 50'000;

  explicit StrayPartitions(std::string database = {}) : database_(std::move(database)) {}

  /// The table's partitions are to be read, or read again. One of another database is passed over.
  void add(const TableRecord& table);
  void remove(const TableRecord& table);

  /// Reads those that are due, but not those of the table `own`. False if any were ever left out.
  bool read(Metastore& metastore, const std::string& own);
  /// A table other than `own` with a partition that shares `directory`, or null.
  [[nodiscard]] const std::string* find(std::string_view directory, Reach reach, const std::string& own) const;

 private:
  std::string database_;
  std::map<std::string, std::string> unread_;  // Tables, with their locations.
  std::map<std::string, Occupancy> strays_;    // Of the tables that have any.
  std::ptrdiff_t budget_ = most_partitions;
  bool complete_ = true;
};

}  // namespace hivelink::detail

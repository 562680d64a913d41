#pragma once

#include <gmock/gmock.h>

#include <mutex>
#include <string>
#include <vector>

#include "hivelink/thrift_metastore.hpp"
#include "loopback.hpp"
#include "support/errors.hpp"
#include "support/peers.hpp"
#include "support/scratch.hpp"

namespace hivelink::test {

using Names = std::vector<std::string>;

/// Tries these loopback ports in order, as the user `etl`.
[[nodiscard]] ClientSettings settings_for(const std::vector<std::uint16_t>& ports);

/// A managed text table (id INT, name STRING), partitioned by (dt STRING).
[[nodiscard]] TableRecord sample_table(const ObjectPath& path);
[[nodiscard]] std::vector<PartitionRecord> sample_partitions(const TableRecord& table, const Names& values);
/// `prefix` with each number below `count`.
[[nodiscard]] Names numbered(const std::string& prefix, int count);
/// The record with one more parameter and a later `transient_lastDdlTime`, and the options for compare-and-swap.
[[nodiscard]] std::pair<TableRecord, AlterTableOptions> with_parameter(TableRecord table, const std::string& key);
/// Drops a database with its tables and functions, if it is there.
void remove_database(Metastore& store, const std::string& name);

/// A database of its own on a real server.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(std::uint16_t port);
  ~ScratchDatabase();

  /// Returns the stored record.
  TableRecord create_table(const std::string& name, const ConstraintRecords& constraints = {}) const;

  const std::shared_ptr<Metastore> store;
  const std::string db = unique_name("thrift");
};

/// Runs a test on the shared server of each version.
class OnEachServer : public ::testing::TestWithParam<std::string>, public ScratchDatabase {
 protected:
  OnEachServer() : ScratchDatabase(port()) {}

  static std::uint16_t port() { return shared_metastore(GetParam()).port(); }
};

#define INSTANTIATE_ON_EACH_SERVER(Suite)                                       \
  INSTANTIATE_TEST_SUITE_P(Hive, Suite, ::testing::Values("2.3", "3.1", "4.0"), \
                           [](const auto& tested) { return tested.param.substr(0, 1); })

/// Collects what a CallObserver hears: the method, and after a colon any failure.
class CallLog {
 public:
  [[nodiscard]] CallObserver observer();
  /// Those since the last time.
  [[nodiscard]] Names take();

 private:
  std::mutex mutex_;
  Names calls_;
};

}  // namespace hivelink::test

#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>

#include "caller.hpp"
#include "hivelink/metastore.hpp"

namespace hivelink::thrift {

/// The most items that go into one call. It halves when a batch proves too large, and stays so.
class BatchLimit {
 public:
  explicit BatchLimit(std::size_t items) : items_(items) {}

  /// Calls `action` with one part of `items` after another.
  template <typename Item, typename Action>
  void for_each_part(std::span<const Item> items, Action action) {
    while (!items.empty()) {
      const auto part = items.first(std::min(items.size(), items_.load()));
      try {
        action(part);
        items = items.subspan(part.size());
      } catch (const TooLarge&) {
        if (part.size() == 1) throw;
        items_ = std::min(items_.load(), (part.size() + 1) / 2);
      }
    }
  }

 private:
  std::atomic<std::size_t> items_;
};

/// A method that some servers lack. Once one has said so, it is not asked for again.
class OptionalMethod {
 public:
  /// What `read()` returns, or nothing if the server does not know the method.
  template <typename Read>
  auto call(Read read) -> std::optional<decltype(read())> {
    try {
      if (!unknown_) return read();
    } catch (const Refusal& refusal) {
      if (refusal.reason() != Reason::unknown_method) throw;
      unknown_ = true;
    }
    return std::nullopt;
  }

 private:
  std::atomic<bool> unknown_ = false;
};

/// Metastore over Thrift. Each kind of object has its own source file.
class RemoteMetastore final : public Metastore {
 public:
  RemoteMetastore(ClientSettings settings, CallObserver observer);

  const MetastoreTraits& traits() const override { return traits_; }
  ServerInfo server_info() override;

  std::vector<std::string> list_databases() override;
  std::optional<DatabaseRecord> get_database(const std::string& name) override;
  void create_database(const DatabaseRecord& database) override;
  void alter_database(const DatabaseRecord& database) override;
  void drop_database(const std::string& name, Files files) override;

  std::vector<std::string> list_tables(const std::string& database) override;
  std::vector<std::string> list_views(const std::string& database) override;
  std::optional<TableRecord> get_table(const ObjectPath& path) override;
  std::vector<TableRecord> get_tables(const std::string& database, std::span<const std::string> names) override;
  void create_table(TableRecord table, const ConstraintRecords& constraints) override;
  void alter_table(const ObjectPath& path, const TableRecord& table, const AlterTableOptions& options) override;
  void drop_table(const ObjectPath& path, Files files) override;

  ConstraintRecords get_constraints(const ObjectPath& table) override;
  void add_constraints(const ObjectPath& table, const ConstraintRecords& constraints) override;
  void drop_constraint(const ObjectPath& table, const std::string& name) override;

  std::vector<std::string> list_partition_names(const ObjectPath& table, std::span<const std::string> values) override;
  std::vector<PartitionRecord> get_partitions(const ObjectPath& table, std::span<const std::string> names) override;
  std::optional<std::vector<PartitionRecord>> filter_partitions(const ObjectPath& table, const std::string& filter,
                                                                std::size_t most) override;
  std::size_t add_partitions(const TableRecord& table, std::span<const PartitionRecord> partitions,
                             IfExists if_exists) override;
  void alter_partition(const TableRecord& table, std::span<const std::string> values,
                       const PartitionRecord& partition) override;
  std::size_t drop_partitions(const ObjectPath& table, std::span<const std::string> names, IfMissing if_missing,
                              Files files) override;

  std::vector<std::string> list_functions(const std::string& database) override;
  std::optional<FunctionRecord> get_function(const ObjectPath& path) override;
  void create_function(const FunctionRecord& function) override;
  void alter_function(const FunctionRecord& function) override;
  void drop_function(const ObjectPath& path) override;

  ColumnStatisticsMap get_column_statistics(const TableRecord& table, const std::string& partition_name) override;
  void set_column_statistics(const TableRecord& table, const std::string& partition_name,
                             const ColumnStatisticsMap& statistics) override;

 private:
  class PartitionAdder;

  struct WireConstraints {
    std::vector<hms::SQLPrimaryKey> primary_key;
    std::vector<hms::SQLNotNullConstraint> not_null;
  };

  /// The configured Hive catalog, once the server is known to have it; "" for the server's default.
  const std::string& catalog();
  /// The name of the catalog in use, for the few requests that must have one.
  std::string catalog_of(const std::string& database);
  void remember_catalog(const std::string& name);
  /// A database name for a call that has no field for the catalog.
  std::string qualified(const std::string& database);

  template <typename Wire>
  void set_catalog(Wire& wire) {
    if (!catalog().empty()) wire.__set_catName(catalog());
  }

  /// These throw the error for a missing object. Servers differ in how they say it, so we look rather than parse.
  DatabaseRecord require_database(const std::string& name);
  TableRecord require_table(const ObjectPath& path);
  FunctionRecord require_function(const ObjectPath& path);

  /// What `list()` returns, or no names if it was refused because the database is missing.
  std::vector<std::string> names_in(const std::string& database, const std::function<std::vector<std::string>()>& list);
  void store_function(const FunctionRecord& function);
  void replace_function(const FunctionRecord& before, const FunctionRecord& after);
  std::optional<PartitionRecord> get_partition(const TableRecord& table, std::span<const std::string> values);
  /// As get_partitions, for names that may well all be missing.
  std::vector<PartitionRecord> find_partitions(const ObjectPath& table, std::span<const std::string> names);
  std::size_t drop_partition_batch(const ObjectPath& table, std::span<const std::string> names, IfMissing if_missing,
                                   Files files);
  WireConstraints read_constraints(const ObjectPath& table);
  WireConstraints wire_constraints(const ObjectPath& table, const ConstraintRecords& constraints);

  Caller caller_;
  MetastoreTraits traits_;
  BatchLimit table_reads_;
  BatchLimit partition_reads_;
  BatchLimit partition_writes_;
  OptionalMethod get_tables_by_type_;
  OptionalMethod get_not_null_constraints_;
  OptionalMethod get_catalogs_;
  std::atomic<const std::string*> catalog_ = nullptr;

  std::mutex mutex_;
  std::optional<ServerInfo> server_info_;
  std::string default_catalog_;
};

/// Stops the server from listing a table's files and rewriting its statistics.
[[nodiscard]] hms::EnvironmentContext metadata_only();

}  // namespace hivelink::thrift

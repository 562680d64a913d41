#pragma once

#include <memory>
#include <string>

#include "hivelink/catalog.hpp"

namespace hivelink {

/// Flink's `generic_in_memory` catalog: case-sensitive, and gone with the object. It keeps any valid Table as given.
class InMemoryCatalog : public Catalog {
 public:
  /// Starts with this one database.
  explicit InMemoryCatalog(std::string default_database = "default");
  ~InMemoryCatalog() override;

  [[nodiscard]] std::string default_database() const override;

  [[nodiscard]] std::vector<std::string> list_databases() const override;
  [[nodiscard]] bool database_exists(const std::string& name) const override;
  [[nodiscard]] Database get_database(const std::string& name) const override;
  bool create_database(const std::string& name, const Database& database, IfExists if_exists) override;
  void alter_database(const std::string& name, const Edit<Database>& edit, IfMissing if_missing) override;
  bool drop_database(const std::string& name, IfMissing if_missing, Cascade cascade) override;

  [[nodiscard]] std::vector<std::string> list_tables(const std::string& database) const override;
  [[nodiscard]] std::vector<std::string> list_views(const std::string& database) const override;
  [[nodiscard]] bool table_exists(const ObjectPath& path) const override;
  [[nodiscard]] Table get_table(const ObjectPath& path) const override;
  bool create_table(const ObjectPath& path, Table table, IfExists if_exists) override;
  void alter_table(const ObjectPath& path, const Edit<Table>& edit, IfMissing if_missing) override;
  void rename_table(const ObjectPath& path, const std::string& new_name, IfMissing if_missing) override;
  bool drop_table(const ObjectPath& path, IfMissing if_missing, Files files = Files::remove_if_managed) override;

  void for_each_partition_spec(const ObjectPath& table, const PartitionSelection& selection,
                               const std::function<void(PartitionSpec&&)>& on_spec) const override;
  void get_partitions(const ObjectPath& table, const PartitionSelection& selection,
                      const std::function<void(Partition&&)>& on_partition,
                      const Progress& progress = {}) const override;
  [[nodiscard]] Partition get_partition(const ObjectPath& table, const PartitionSpec& spec) const override;
  std::size_t add_partitions(const ObjectPath& table, std::span<const Partition> partitions, IfExists if_exists,
                             const Progress& progress = {}) override;
  void alter_partition(const ObjectPath& table, const PartitionSpec& spec, const Edit<Partition>& edit,
                       IfMissing if_missing) override;
  std::size_t drop_partitions(const ObjectPath& table, std::span<const PartitionSpec> specs, IfMissing if_missing,
                              Files files = Files::remove_if_managed, const Progress& progress = {}) override;

  [[nodiscard]] std::vector<std::string> list_functions(const std::string& database) const override;
  [[nodiscard]] Function get_function(const ObjectPath& path) const override;
  bool create_function(const ObjectPath& path, const Function& function, IfExists if_exists) override;
  void alter_function(const ObjectPath& path, const Edit<Function>& edit, IfMissing if_missing) override;
  bool drop_function(const ObjectPath& path, IfMissing if_missing) override;

  [[nodiscard]] TableStatistics get_statistics(const ObjectPath& table,
                                               const PartitionSpec& partition = {}) const override;
  void set_statistics(const ObjectPath& table, const TableStatistics& statistics,
                      const PartitionSpec& partition = {}) override;
  [[nodiscard]] ColumnStatisticsMap get_column_statistics(const ObjectPath& table,
                                                          const PartitionSpec& partition = {}) const override;
  void set_column_statistics(const ObjectPath& table, const ColumnStatisticsMap& statistics,
                             const PartitionSpec& partition = {}) override;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace hivelink

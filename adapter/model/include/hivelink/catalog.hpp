#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/database.hpp"
#include "hivelink/error.hpp"
#include "hivelink/function.hpp"
#include "hivelink/partition.hpp"
#include "hivelink/statistics.hpp"
#include "hivelink/table.hpp"

namespace hivelink {

enum class IfExists { fail, ignore };
enum class IfMissing { fail, ignore };
enum class Cascade { no, yes };
/// What a drop does with the files of a managed table. Those of an external table stay unless it is marked for purging.
enum class Files { remove_if_managed, keep };

/// Hears how many of a bulk call's items are done. Never called from two threads at once.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// Changes an object in place. It may be called again on a fresh copy, as when someone else wrote in between.
template <typename Object>
using Edit = std::function<void(Object&)>;

/// Which partitions a call is about. Both conditions apply; the default selects all.
struct PartitionSelection {
  /// Values for any of the keys.
  PartitionSpec spec;
  /// A SQL condition on the keys, such as `dt >= '2024-01-01' AND hr IN (1, 2)`, compared in the keys' types.
  std::string filter;
};

/// A store of table definitions. Every implementation may be shared between threads.
///
/// A read-only catalog implements the four pure functions. The other reads then follow from them or find nothing,
/// and writes throw Unsupported. Lists are sorted. Callbacks are never called from two threads at once.
class Catalog {
 public:
  virtual ~Catalog() = default;

  [[nodiscard]] virtual std::string default_database() const = 0;
  /// A database, table or function name as this catalog stores it.
  [[nodiscard]] virtual std::string fold_name(std::string_view name) const;

  [[nodiscard]] virtual std::vector<std::string> list_databases() const = 0;
  [[nodiscard]] virtual bool database_exists(const std::string& name) const;
  /// @throws DatabaseNotFound
  [[nodiscard]] virtual Database get_database(const std::string& name) const;
  /// Each create and drop returns false if it did nothing because of its IfExists or IfMissing.
  /// @throws DatabaseAlreadyExists
  virtual bool create_database(const std::string& name, const Database& database, IfExists if_exists);
  /// @throws DatabaseNotFound; Unsupported for a change that the server would ignore.
  virtual void alter_database(const std::string& name, const Edit<Database>& edit, IfMissing if_missing);
  /// @throws DatabaseNotFound, DatabaseNotEmpty
  virtual bool drop_database(const std::string& name, IfMissing if_missing, Cascade cascade);

  /// Tables and views.
  /// @throws DatabaseNotFound
  [[nodiscard]] virtual std::vector<std::string> list_tables(const std::string& database) const = 0;
  [[nodiscard]] virtual std::vector<std::string> list_views(const std::string& database) const;
  [[nodiscard]] virtual bool table_exists(const ObjectPath& path) const;
  /// Returns a copy; editing it changes nothing in the catalog.
  /// @throws TableNotFound also when it is the database that is missing; UnreadableTable
  [[nodiscard]] virtual Table get_table(const ObjectPath& path) const = 0;
  /// Streams many tables in the order of `names`, leaving out the missing ones. A table that cannot be read goes to
  /// `on_unreadable` and the call goes on; without that handler it throws.
  virtual void get_tables(const std::string& database, std::span<const std::string> names,
                          const std::function<void(const std::string& name, Table&& table)>& on_table,
                          const std::function<void(const std::string& name, const Error& error)>& on_unreadable = {},
                          const Progress& progress = {}) const;
  /// With IfExists::ignore an existing table is kept, even if it differs from `table`.
  /// @throws DatabaseNotFound, TableAlreadyExists, InvalidArgument, UnsupportedType, Unsupported
  virtual bool create_table(const ObjectPath& path, Table table, IfExists if_exists);
  /// Stores what `edit` changes and keeps the rest of the record, fields that Table does not show included.
  /// @throws TableNotFound, Conflict, and what create_table throws for a table that cannot be stored.
  virtual void alter_table(const ObjectPath& path, const Edit<Table>& edit, IfMissing if_missing);
  /// @throws TableNotFound, TableAlreadyExists; Unsupported if it would move files that something else uses.
  virtual void rename_table(const ObjectPath& path, const std::string& new_name, IfMissing if_missing);
  /// Drops a table or a view, readable or not.
  /// @throws TableNotFound
  virtual bool drop_table(const ObjectPath& path, IfMissing if_missing, Files files = Files::remove_if_managed);

  /// As in `get_table`, which may cost more calls.
  [[nodiscard]] virtual std::vector<std::string> partition_keys(const ObjectPath& table) const;
  /// Every partition call throws TableNotFound, TableNotPartitioned, and InvalidArgument for a spec or filter that
  /// does not fit the table's keys. Partitions come in the order of their names.
  virtual void for_each_partition_spec(const ObjectPath& table, const PartitionSelection& selection,
                                       const std::function<void(PartitionSpec&&)>& on_spec) const;
  [[nodiscard]] std::vector<PartitionSpec> list_partitions(const ObjectPath& table,
                                                           const PartitionSelection& selection = {}) const;
  /// Streams whole partitions, a few batches in memory at a time.
  virtual void get_partitions(const ObjectPath& table, const PartitionSelection& selection,
                              const std::function<void(Partition&&)>& on_partition,
                              const Progress& progress = {}) const;
  /// @throws PartitionNotFound
  [[nodiscard]] virtual Partition get_partition(const ObjectPath& table, const PartitionSpec& spec) const;
  /// False also if the table is missing.
  [[nodiscard]] bool partition_exists(const ObjectPath& table, const PartitionSpec& spec) const;
  /// Adds in batches, each atomic, and returns how many were new. With IfExists::ignore it can be repeated after any
  /// failure, and raced by other writers.
  /// @throws PartitionAlreadyExists
  virtual std::size_t add_partitions(const ObjectPath& table, std::span<const Partition> partitions, IfExists if_exists,
                                     const Progress& progress = {});
  bool add_partition(const ObjectPath& table, const Partition& partition, IfExists if_exists);
  /// Changing the `spec` renames the partition.
  /// @throws PartitionNotFound, PartitionAlreadyExists
  virtual void alter_partition(const ObjectPath& table, const PartitionSpec& spec, const Edit<Partition>& edit,
                               IfMissing if_missing);
  /// Drops in batches and returns how many there were.
  /// @throws PartitionNotFound
  virtual std::size_t drop_partitions(const ObjectPath& table, std::span<const PartitionSpec> specs,
                                      IfMissing if_missing, Files files = Files::remove_if_managed,
                                      const Progress& progress = {});
  bool drop_partition(const ObjectPath& table, const PartitionSpec& spec, IfMissing if_missing,
                      Files files = Files::remove_if_managed);

  /// @throws DatabaseNotFound
  [[nodiscard]] virtual std::vector<std::string> list_functions(const std::string& database) const;
  [[nodiscard]] bool function_exists(const ObjectPath& path) const;
  /// @throws FunctionNotFound also when it is the database that is missing.
  [[nodiscard]] virtual Function get_function(const ObjectPath& path) const;
  /// @throws DatabaseNotFound, FunctionAlreadyExists
  virtual bool create_function(const ObjectPath& path, const Function& function, IfExists if_exists);
  virtual void alter_function(const ObjectPath& path, const Edit<Function>& edit, IfMissing if_missing);
  virtual bool drop_function(const ObjectPath& path, IfMissing if_missing);

  /// Statistics are the table's with an empty `partition`, else that partition's.
  /// @throws TableNotFound, PartitionNotFound
  [[nodiscard]] virtual TableStatistics get_statistics(const ObjectPath& table,
                                                       const PartitionSpec& partition = {}) const;
  virtual void set_statistics(const ObjectPath& table, const TableStatistics& statistics,
                              const PartitionSpec& partition = {});
  [[nodiscard]] virtual ColumnStatisticsMap get_column_statistics(const ObjectPath& table,
                                                                  const PartitionSpec& partition = {}) const;
  /// Replaces those of the named columns and keeps the others.
  /// @throws InvalidArgument for an unknown column, or a kind that does not fit its type.
  virtual void set_column_statistics(const ObjectPath& table, const ColumnStatisticsMap& statistics,
                                     const PartitionSpec& partition = {});
};

}  // namespace hivelink

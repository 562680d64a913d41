#include "hivelink/in_memory_catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "hivelink/call_scope.hpp"
#include "hivelink/detail/catalog_checks.hpp"
#include "hivelink/detail/map_keys.hpp"
#include "hivelink/detail/partition_scheme.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink {
namespace {

using detail::skip_or_throw;

template <typename Value>
using Named = std::map<std::string, Value, std::less<>>;

struct Statistics {
  TableStatistics whole;
  ColumnStatisticsMap columns;
};

struct PartitionEntry {
  Partition partition;
  Statistics statistics;
};

struct TableEntry {
  Table table;
  Named<PartitionEntry> partitions;
  Statistics statistics;
};

struct DatabaseEntry {
  Database database;
  Named<TableEntry> tables;
  Named<Function> functions;
};

template <typename Value>
Value* find(Named<Value>& map, std::string_view name) {
  const auto found = map.find(name);
  return found == map.end() ? nullptr : &found->second;
}

void require_name(std::string_view name) {
  if (detail::trim(name).empty()) throw InvalidArgument("a name cannot be empty");
}

/// Function names ignore case in Flink, in this catalog too.
ObjectPath function_path(const ObjectPath& path) { return {path.database, detail::to_lower(path.name)}; }

void prepare(Table& table) {
  validate(table);
  // A Hive table's key stays unnamed: Flink's name would collide in a metastore that it is copied to.
  if (table.primary_key && table.primary_key->name.empty() && !is_hive_compatible(table)) {
    table.primary_key->name = detail::flink_key_name(*table.primary_key);
  }
}

detail::PartitionScheme scheme_of(const ObjectPath& path, const Table& table) {
  std::vector<Field> keys;
  keys.reserve(table.partition_keys.size());
  for (const std::string& name : table.partition_keys) keys.push_back({name, table.find_column(name)->type});
  return {path, std::move(keys), detail::KeyCase::sensitive};
}

void forget_changed_columns(Statistics& statistics, const Table& before, const Table& after) {
  std::erase_if(statistics.columns, [&](const auto& entry) {
    const Column* column = after.find_column(entry.first);
    return column == nullptr || column->type.kind() != before.find_column(entry.first)->type.kind();
  });
}

}  // namespace

struct InMemoryCatalog::State {
  /// Recursive, since an edit runs under it and may read the catalog. Entries are looked up again after an edit.
  std::recursive_mutex mutex;
  std::string default_database;
  Named<DatabaseEntry> databases;

  DatabaseEntry& database(const std::string& name) {
    if (auto* entry = find(databases, name)) return *entry;
    throw detail::no_database(name);
  }

  TableEntry* find_table(const ObjectPath& path) {
    auto* entry = find(databases, path.database);
    return entry == nullptr ? nullptr : find(entry->tables, path.name);
  }

  TableEntry& table(const ObjectPath& path) {
    if (auto* entry = find_table(path)) return *entry;
    throw detail::no_table(path);
  }

  Function* find_function(const ObjectPath& path) {
    auto* entry = find(databases, path.database);
    return entry == nullptr ? nullptr : find(entry->functions, path.name);
  }

  Function& function(const ObjectPath& path) {
    if (auto* entry = find_function(path)) return *entry;
    throw detail::no_function(path);
  }

  std::string partition_name(const ObjectPath& path, const PartitionSpec& spec) {
    const auto scheme = scheme_of(path, table(path).table);
    return scheme.name_of(scheme.complete(spec));
  }

  PartitionEntry& partition(const ObjectPath& path, const PartitionSpec& spec) {
    const std::string name = partition_name(path, spec);
    if (auto* entry = find(table(path).partitions, name)) return *entry;
    throw detail::no_partition(path, name);
  }

  Statistics& statistics(const ObjectPath& path, const PartitionSpec& spec) {
    return spec.empty() ? table(path).statistics : partition(path, spec).statistics;
  }

  [[nodiscard]] std::unique_lock<decltype(mutex)> begin_call() {
    CallScope::check();
    return std::unique_lock(mutex);
  }

  /// Copies, so that callbacks run without the lock.
  std::vector<Partition> select(const ObjectPath& path, const PartitionSelection& selection) {
    const auto lock = begin_call();
    const TableEntry& entry = table(path);
    const auto scheme = scheme_of(path, entry.table);
    const detail::PartitionFilter filter(scheme, selection);
    std::vector<Partition> selected;
    for (const auto& [name, stored] : entry.partitions) {
      if (filter.matches(stored.partition.spec)) selected.push_back(stored.partition);
    }
    return selected;
  }
};

InMemoryCatalog::InMemoryCatalog(std::string default_database) : state_(std::make_unique<State>()) {
  require_name(default_database);
  state_->databases.try_emplace(default_database);
  state_->default_database = std::move(default_database);
}

InMemoryCatalog::~InMemoryCatalog() = default;

std::string InMemoryCatalog::default_database() const { return state_->default_database; }

std::vector<std::string> InMemoryCatalog::list_databases() const {
  const auto lock = state_->begin_call();
  return detail::keys_of(state_->databases);
}

bool InMemoryCatalog::database_exists(const std::string& name) const {
  const auto lock = state_->begin_call();
  return state_->databases.contains(name);
}

Database InMemoryCatalog::get_database(const std::string& name) const {
  const auto lock = state_->begin_call();
  return state_->database(name).database;
}

bool InMemoryCatalog::create_database(const std::string& name, const Database& database, IfExists if_exists) {
  require_name(name);
  const auto lock = state_->begin_call();
  return state_->databases.try_emplace(name, DatabaseEntry{.database = database}).second ||
         skip_or_throw(if_exists, detail::database_taken(name));
}

void InMemoryCatalog::alter_database(const std::string& name, const Edit<Database>& edit, IfMissing if_missing) {
  const auto lock = state_->begin_call();
  if (if_missing == IfMissing::ignore && !state_->databases.contains(name)) return;
  Database database = state_->database(name).database;
  edit(database);
  state_->database(name).database = std::move(database);
}

bool InMemoryCatalog::drop_database(const std::string& name, IfMissing if_missing, Cascade cascade) {
  const auto lock = state_->begin_call();
  const DatabaseEntry* entry = find(state_->databases, name);
  if (entry == nullptr) return skip_or_throw(if_missing, detail::no_database(name));
  if (cascade == Cascade::no && !(entry->tables.empty() && entry->functions.empty()))
    throw detail::database_not_empty(name);
  state_->databases.erase(name);
  return true;
}

std::vector<std::string> InMemoryCatalog::list_tables(const std::string& database) const {
  const auto lock = state_->begin_call();
  return detail::keys_of(state_->database(database).tables);
}

std::vector<std::string> InMemoryCatalog::list_views(const std::string& database) const {
  const auto lock = state_->begin_call();
  std::vector<std::string> names;
  for (const auto& [name, entry] : state_->database(database).tables) {
    if (entry.table.view) names.push_back(name);
  }
  return names;
}

bool InMemoryCatalog::table_exists(const ObjectPath& path) const {
  const auto lock = state_->begin_call();
  return state_->find_table(path) != nullptr;
}

Table InMemoryCatalog::get_table(const ObjectPath& path) const {
  const auto lock = state_->begin_call();
  return state_->table(path).table;
}

bool InMemoryCatalog::create_table(const ObjectPath& path, Table table, IfExists if_exists) {
  require_name(path.name);
  prepare(table);
  const auto lock = state_->begin_call();
  return state_->database(path.database).tables.try_emplace(path.name, TableEntry{.table = std::move(table)}).second ||
         skip_or_throw(if_exists, detail::table_taken(path));
}

void InMemoryCatalog::alter_table(const ObjectPath& path, const Edit<Table>& edit, IfMissing if_missing) {
  const auto lock = state_->begin_call();
  if (if_missing == IfMissing::ignore && state_->find_table(path) == nullptr) return;
  Table table = state_->table(path).table;
  edit(table);
  prepare(table);
  TableEntry& entry = state_->table(path);
  detail::check_still_table_or_view(entry.table, table);
  if (!entry.partitions.empty() && table.partition_keys != entry.table.partition_keys) {
    throw InvalidArgument(fmt::format("table {} has partitions, so its partition keys cannot change", to_string(path)),
                          "drop the partitions first");
  }
  if (!entry.partitions.empty()) {
    const auto scheme = scheme_of(path, table);
    if (scheme.keys() != scheme_of(path, entry.table).keys()) {
      for (const auto& [name, partition] : entry.partitions) scheme.check_still_fits(name);
    }
  }
  forget_changed_columns(entry.statistics, entry.table, table);
  for (auto& [name, partition] : entry.partitions) forget_changed_columns(partition.statistics, entry.table, table);
  entry.table = std::move(table);
}

void InMemoryCatalog::rename_table(const ObjectPath& path, const std::string& new_name, IfMissing if_missing) {
  require_name(new_name);
  const auto lock = state_->begin_call();
  if (state_->find_table(path) == nullptr) {
    skip_or_throw(if_missing, detail::no_table(path));
    return;
  }
  auto& tables = state_->database(path.database).tables;
  if (tables.contains(new_name)) throw detail::table_taken({path.database, new_name});
  auto node = tables.extract(path.name);
  node.key() = new_name;
  tables.insert(std::move(node));
}

bool InMemoryCatalog::drop_table(const ObjectPath& path, IfMissing if_missing, Files /*files*/) {
  const auto lock = state_->begin_call();
  if (state_->find_table(path) == nullptr) return skip_or_throw(if_missing, detail::no_table(path));
  state_->database(path.database).tables.erase(path.name);
  return true;
}

void InMemoryCatalog::for_each_partition_spec(const ObjectPath& table, const PartitionSelection& selection,
                                              const std::function<void(PartitionSpec&&)>& on_spec) const {
  for (Partition& partition : state_->select(table, selection)) on_spec(std::move(partition.spec));
}

void InMemoryCatalog::get_partitions(const ObjectPath& table, const PartitionSelection& selection,
                                     const std::function<void(Partition&&)>& on_partition,
                                     const Progress& progress) const {
  CallScope::check();
  std::vector<Partition> selected = state_->select(table, selection);
  for (Partition& partition : selected) on_partition(std::move(partition));
  if (progress) progress(selected.size(), selected.size());
}

Partition InMemoryCatalog::get_partition(const ObjectPath& table, const PartitionSpec& spec) const {
  const auto lock = state_->begin_call();
  return state_->partition(table, spec).partition;
}

std::size_t InMemoryCatalog::add_partitions(const ObjectPath& table, std::span<const Partition> partitions,
                                            IfExists if_exists, const Progress& progress) {
  auto lock = state_->begin_call();
  TableEntry& entry = state_->table(table);
  const auto scheme = scheme_of(table, entry.table);
  Named<PartitionEntry> added;
  for (Partition partition : partitions) {
    partition.spec = scheme.storable(partition.spec);
    const std::string name = scheme.name_of(partition.spec);
    if (entry.partitions.contains(name) || !added.try_emplace(name, PartitionEntry{std::move(partition)}).second) {
      if (if_exists == IfExists::fail) throw detail::partition_taken(table, name);
    }
  }
  const std::size_t count = added.size();
  entry.partitions.merge(added);
  lock.unlock();
  if (progress) progress(partitions.size(), partitions.size());
  return count;
}

void InMemoryCatalog::alter_partition(const ObjectPath& table, const PartitionSpec& spec, const Edit<Partition>& edit,
                                      IfMissing if_missing) {
  const auto lock = state_->begin_call();
  const std::string name = state_->partition_name(table, spec);
  if (if_missing == IfMissing::ignore && !state_->table(table).partitions.contains(name)) return;
  Partition partition = state_->partition(table, spec).partition;
  edit(partition);

  TableEntry& entry = state_->table(table);
  PartitionEntry& stored = state_->partition(table, spec);
  const auto scheme = scheme_of(table, entry.table);
  partition.spec = scheme.storable(partition.spec);
  std::string new_name = scheme.name_of(partition.spec);
  if (new_name != name && entry.partitions.contains(new_name)) throw detail::partition_taken(table, new_name);
  stored.partition = std::move(partition);
  auto node = entry.partitions.extract(name);
  node.key() = std::move(new_name);
  entry.partitions.insert(std::move(node));
}

std::size_t InMemoryCatalog::drop_partitions(const ObjectPath& table, std::span<const PartitionSpec> specs,
                                             IfMissing if_missing, Files /*files*/, const Progress& progress) {
  auto lock = state_->begin_call();
  TableEntry& entry = state_->table(table);
  const auto scheme = scheme_of(table, entry.table);
  std::set<std::string> names;
  for (const PartitionSpec& spec : specs) {
    std::string name = scheme.name_of(scheme.complete(spec));
    if (entry.partitions.contains(name)) {
      names.insert(std::move(name));
    } else if (if_missing == IfMissing::fail) {
      throw detail::no_partition(table, name);
    }
  }
  for (const std::string& name : names) entry.partitions.erase(name);
  lock.unlock();
  if (progress) progress(specs.size(), specs.size());
  return names.size();
}

std::vector<std::string> InMemoryCatalog::list_functions(const std::string& database) const {
  const auto lock = state_->begin_call();
  return detail::keys_of(state_->database(database).functions);
}

Function InMemoryCatalog::get_function(const ObjectPath& path) const {
  const auto lock = state_->begin_call();
  return state_->function(function_path(path));
}

bool InMemoryCatalog::create_function(const ObjectPath& path, const Function& function, IfExists if_exists) {
  require_name(path.name);
  detail::check_function(function);
  const auto lock = state_->begin_call();
  return state_->database(path.database).functions.try_emplace(function_path(path).name, function).second ||
         skip_or_throw(if_exists, detail::function_taken(path));
}

void InMemoryCatalog::alter_function(const ObjectPath& path, const Edit<Function>& edit, IfMissing if_missing) {
  const ObjectPath folded = function_path(path);
  const auto lock = state_->begin_call();
  if (if_missing == IfMissing::ignore && state_->find_function(folded) == nullptr) return;
  Function function = state_->function(folded);
  edit(function);
  detail::check_function(function);
  state_->function(folded) = std::move(function);
}

bool InMemoryCatalog::drop_function(const ObjectPath& path, IfMissing if_missing) {
  const ObjectPath folded = function_path(path);
  const auto lock = state_->begin_call();
  if (state_->find_function(folded) == nullptr) return skip_or_throw(if_missing, detail::no_function(path));
  state_->database(path.database).functions.erase(folded.name);
  return true;
}

TableStatistics InMemoryCatalog::get_statistics(const ObjectPath& table, const PartitionSpec& partition) const {
  const auto lock = state_->begin_call();
  return state_->statistics(table, partition).whole;
}

void InMemoryCatalog::set_statistics(const ObjectPath& table, const TableStatistics& statistics,
                                     const PartitionSpec& partition) {
  detail::check_statistics(statistics);
  const auto lock = state_->begin_call();
  state_->statistics(table, partition).whole = statistics;
}

ColumnStatisticsMap InMemoryCatalog::get_column_statistics(const ObjectPath& table,
                                                           const PartitionSpec& partition) const {
  const auto lock = state_->begin_call();
  return state_->statistics(table, partition).columns;
}

void InMemoryCatalog::set_column_statistics(const ObjectPath& table, const ColumnStatisticsMap& statistics,
                                            const PartitionSpec& partition) {
  const auto lock = state_->begin_call();
  ColumnStatisticsMap& stored = state_->statistics(table, partition).columns;
  std::map<std::string_view, const DataType*> types;
  for (const Column& column : state_->table(table).table.columns) types[column.name] = &column.type;
  for (const auto& [name, figures] : statistics) detail::check_statistics(name, types[name], figures);
  for (const auto& [name, figures] : statistics) stored[name] = figures;
}

}  // namespace hivelink

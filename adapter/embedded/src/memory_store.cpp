#include <cstdint>
#include <cstring>
#include <map>
#include <utility>

#include "hivelink/metastore_rules.hpp"
#include "store.hpp"

namespace hivelink::detail {
namespace {

template <typename Value>
using Named = std::map<std::string, Value, std::less<>>;

template <typename Value>
std::vector<std::string> names_of(const Named<Value>& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

template <typename Value>
std::optional<Value> copy_of(const Named<Value>& map, const std::string& name) {
  const auto found = map.find(name);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

/// A table's parameters in one string, which takes a quarter of a map's memory. A script may define many thousands.
class PackedProperties {
 public:
  PackedProperties() = default;

  explicit PackedProperties(const Properties& properties) {
    std::size_t size = 0;
    for (const auto& [key, value] : properties) size += key.size() + value.size() + (2 * sizeof(Length));
    bytes_.resize(size);
    char* out = bytes_.data();
    const auto put = [&](const std::string& text) {
      const auto length = static_cast<Length>(text.size());
      std::memcpy(out, &length, sizeof length);
      out += sizeof length + text.copy(out + sizeof length, length);
    };
    for (const auto& [key, value] : properties) {
      put(key);
      put(value);
    }
  }

  [[nodiscard]] Properties unpack() const {
    std::string_view rest = bytes_;
    const auto next = [&] {
      Length length = 0;
      std::memcpy(&length, rest.data(), sizeof length);
      const std::string_view text = rest.substr(sizeof length, length);
      rest.remove_prefix(sizeof length + length);
      return text;
    };
    Properties properties;
    while (!rest.empty()) {
      const std::string_view key = next();
      properties.emplace_hint(properties.end(), key, next());
    }
    return properties;
  }

 private:
  using Length = std::uint32_t;

  std::string bytes_;
};

class MemoryStore final : public Store {
 public:
  MemoryStore() { databases_["default"].name = "default"; }

  std::vector<std::string> database_names() override { return names_of(databases_); }
  std::optional<DatabaseRecord> database(const std::string& name) override { return copy_of(databases_, name); }
  void put_database(const DatabaseRecord& database) override { databases_[database.name] = database; }
  void erase_database(const std::string& name) override { databases_.erase(name); }

  std::vector<std::string> table_names(const std::string& database, Listed listed) override {
    std::vector<std::string> names;
    for (const auto& [name, entry] : tables_[database]) {
      if (listed == Listed::tables_and_views || is_view(entry.record)) names.push_back(name);
    }
    return names;
  }
  bool has_table(const ObjectPath& path) override { return tables_[path.database].contains(path.name); }
  std::optional<TableRecord> table(const ObjectPath& path) override {
    if (!has_table(path)) return std::nullopt;
    const Entry& found = entry(path);
    TableRecord record = found.record;
    record.parameters = found.parameters.unpack();
    return record;
  }
  void insert_table(TableRecord table, ConstraintRecords constraints) override {
    Entry& added = tables_[table.database][table.name];
    added.hold(std::move(table));
    added.constraints = std::move(constraints);
  }
  void replace_table(const ObjectPath& path, const TableRecord& table) override {
    auto node = tables_[path.database].extract(path.name);
    node.key() = table.name;
    node.mapped().hold(table);
    tables_[table.database].insert(std::move(node));
  }
  void erase_table(const ObjectPath& path) override { tables_[path.database].erase(path.name); }

  ConstraintRecords constraints(const ObjectPath& table) override { return entry(table).constraints; }
  void put_constraints(const ObjectPath& table, const ConstraintRecords& constraints) override {
    entry(table).constraints = constraints;
  }

  std::vector<std::string> partition_names(const ObjectPath& table) override {
    return names_of(entry(table).partitions);
  }
  std::optional<PartitionRecord> partition(const ObjectPath& table, const std::string& name) override {
    return copy_of(entry(table).partitions, name);
  }
  void put_partition(const ObjectPath& table, const std::string& name, PartitionRecord partition) override {
    entry(table).partitions[name] = std::move(partition);
  }
  void erase_partition(const ObjectPath& table, const std::string& name) override {
    entry(table).partitions.erase(name);
  }

  ColumnStatisticsMap statistics(const ObjectPath& table, const std::string& partition) override {
    return copy_of(entry(table).statistics, partition).value_or(ColumnStatisticsMap{});
  }
  void put_statistics(const ObjectPath& table, const std::string& partition,
                      const ColumnStatisticsMap& statistics) override {
    entry(table).statistics[partition] = statistics;
  }

  std::vector<std::string> function_names(const std::string& database) override {
    return names_of(functions_[database]);
  }
  std::optional<FunctionRecord> function(const ObjectPath& path) override {
    return copy_of(functions_[path.database], path.name);
  }
  void put_function(const FunctionRecord& function) override {
    functions_[function.database][function.name] = function;
  }
  void erase_function(const ObjectPath& path) override { functions_[path.database].erase(path.name); }

 private:
  struct Entry {
    TableRecord record;  ///< Less its parameters.
    PackedProperties parameters;
    ConstraintRecords constraints;
    Named<PartitionRecord> partitions;
    Named<ColumnStatisticsMap> statistics;

    void hold(TableRecord table) {
      parameters = PackedProperties(std::exchange(table.parameters, {}));
      record = std::move(table);
    }
  };

  Entry& entry(const ObjectPath& path) { return tables_.at(path.database).at(path.name); }

  Named<DatabaseRecord> databases_;
  Named<Named<Entry>> tables_;
  Named<Named<FunctionRecord>> functions_;
};

}  // namespace

std::unique_ptr<Store> make_memory_store() { return std::make_unique<MemoryStore>(); }

}  // namespace hivelink::detail

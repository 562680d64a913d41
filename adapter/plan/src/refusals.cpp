#include "refusals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hivelink/detail/text.hpp"
#include "statements.hpp"

namespace hivelink::plan {
namespace {

template <typename Check>
std::optional<Diagnostic> refusal_of(Check check) {
  try {
    check();
    return std::nullopt;
  } catch (const Error& error) {
    if (is_call_failure(error)) throw;
    return error.diagnostic();
  }
}

bool is_transactional(const TableRecord& record) {
  return detail::iequals(record.parameters.get("transactional").value_or(""), "true");
}

}  // namespace

void Refusals::check_new_constraints(StoredTable table, const std::optional<PrimaryKey>& old_key) const {
  if (table.constraints == ConstraintRecords{}) return;
  // The columns of a key are NOT NULL without a constraint of their own.
  for (const auto& key : {table.constraints.primary_key, old_key}) {
    std::erase_if(table.constraints.not_null,
                  [&](const NotNullRecord& item) { return key && std::ranges::count(key->columns, item.column) != 0; });
  }
  check_constraints(table.record, table.constraints, generation());
}

std::optional<Diagnostic> Refusals::of_database_alter(const Database& live, const Database& target) const {
  if (live.comment == target.comment && live.location == target.location) return std::nullopt;
  if (generation() != ServerGeneration::hive2) return std::nullopt;
  return Diagnostic{"Hive 2 keeps a database's comment and location as they were created",
                    "leave them out of the script"};
}

std::optional<Diagnostic> Refusals::of_create(const StoredTable& table) {
  const TableRecord& record = table.record;
  if (const auto& key = table.constraints.primary_key) note_wanted_key({record.database, record.name}, key->name);
  return refusal_of([&] {
    check_new_constraints(table, std::nullopt);
    if (is_transactional(record) && !is_external(record) && generation() == ServerGeneration::hive4) {
      throw Unsupported("Hive 4 takes a transactional table only from an engine that can write one",
                        "create it in Hive; hivelink can then alter it");
    }
  });
}

std::optional<Diagnostic> Refusals::of_alter(const ObjectPath& path, const Table& live, const Table& target) {
  if (target.storage && target.primary_key && target.primary_key != live.primary_key) {
    note_wanted_key(path, target.primary_key->name);
  }
  return refusal_of([&] {
    // A stand-in for the stored record. That may hold options, or a generic schema, that a new table could not have.
    Table plain = live.storage ? live : Table{.columns = target.columns, .view = live.view};
    if (live.storage) plain.options = {{"connector", "hive"}};
    const StoredTable before = encode_table(path, std::move(plain));
    const StoredTable after = patch_table(before, live, target);
    check_partition_keys_kept(before.record, after.record);
    if (before.record.columns != after.record.columns) check_table_change(before.record, after.record, generation());
    if (before.constraints != after.constraints) check_new_constraints(after, before.constraints.primary_key);
    if (live.external && !target.external && generation() == ServerGeneration::hive4) {
      throw Unsupported("Hive 4 keeps only transactional tables as managed ones", "declare the table as external");
    }
  });
}

void Refusals::note_stored_key(const ObjectPath& path, const Table& table) {
  if (!table.storage || !table.primary_key || table.primary_key->name.empty()) return;
  const std::scoped_lock lock(mutex_);
  stored_keys_.emplace(path, table.primary_key->name);
}

void Refusals::note_wanted_key(const ObjectPath& path, const std::string& name) {
  if (name.empty()) return;
  const std::scoped_lock lock(mutex_);
  wanted_keys_[name].insert(path);
}

bool Refusals::holds_wanted_key_name(const Change& drop) const {
  const auto key = stored_keys_.find(drop.path);
  return drop.type == ObjectType::table && key != stored_keys_.end() && wanted_keys_.contains(key->second);
}

void Refusals::check_key_names(std::vector<Change>& changes) const {
  if (wanted_keys_.empty()) return;
  std::map<ObjectPath, Change*> tables;
  for (Change& change : changes) {
    if (change.type == ObjectType::table) tables.emplace(change.path, &change);
  }
  std::map<std::string, ObjectPath> holders;
  for (const auto& [path, name] : stored_keys_) {
    const auto change = tables.find(path);
    if (change == tables.end() || change->second->operation != Operation::drop) holders.emplace(name, path);
  }
  for (const auto& [name, paths] : wanted_keys_) {
    for (const ObjectPath& path : paths) {
      const ObjectPath& holder = holders.emplace(name, path).first->second;
      if (holder == path) continue;
      if (generation() != ServerGeneration::hive2 && generation() != ServerGeneration::hive3) return;
      tables.at(path)->refusal = {
          .message = fmt::format("the constraint name {} is taken by table {}", detail::quote_identifier(name),
                                 to_string(holder)),
          .hint = "before Hive 4 such a name is unique in the whole metastore; leave it out or choose another"};
    }
  }
}

}  // namespace hivelink::plan

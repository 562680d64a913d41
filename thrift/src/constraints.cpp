#include <fmt/core.h>

#include "hivelink/detail/text.hpp"
#include "remote_metastore.hpp"

namespace hivelink::thrift {
namespace {

template <typename Wire>
Wire relied_on(const std::string& catalog, const ObjectPath& table, const std::string& column) {
  Wire wire;
  wire.__set_catName(catalog);
  wire.table_db = table.database;
  wire.table_name = table.name;
  wire.column_name = column;
  wire.rely_cstr = true;
  return wire;
}

const std::string& name_of(const hms::SQLPrimaryKey& key) { return key.pk_name; }
const std::string& name_of(const hms::SQLNotNullConstraint& constraint) { return constraint.nn_name; }

template <typename Wire>
bool has_name(const std::vector<Wire>& stored, std::string_view name) {
  const std::string lower = detail::to_lower(name);
  return std::ranges::any_of(stored, [&](const Wire& entry) { return detail::to_lower(name_of(entry)) == lower; });
}

template <typename Wire>
Finding judge_added(const std::vector<Wire>& sent, const std::vector<Wire>& stored) {
  std::multimap<std::string, std::string> names;
  for (const Wire& entry : stored) names.emplace(entry.column_name, detail::to_lower(name_of(entry)));
  const bool all = std::ranges::all_of(sent, [&](const Wire& ours) {
    const auto [first, last] = names.equal_range(detail::to_lower(ours.column_name));
    return std::any_of(first, last, [&](const auto& theirs) {
      return name_of(ours).empty() || theirs.second == detail::to_lower(name_of(ours));
    });
  });
  return all ? Finding::applied : Finding::not_applied;
}

}  // namespace

RemoteMetastore::WireConstraints RemoteMetastore::wire_constraints(const ObjectPath& table,
                                                                   const ConstraintRecords& constraints) {
  WireConstraints wire;
  if (!constraints.primary_key && constraints.not_null.empty()) return wire;
  // Hive 2 would skip the list, and say nothing.
  if (!constraints.not_null.empty() && server_info().generation == ServerGeneration::hive2) {
    const std::string& column = constraints.not_null.front().column;
    throw Unsupported(Diagnostic{
        .message = fmt::format("column {}: a Hive 2 metastore cannot store NOT NULL", detail::quote_identifier(column)),
        .hint = "leave out NOT NULL, or use a metastore of Hive 3.1 or later",
        .column = column});
  }
  const std::string catalog_name = catalog_of(table.database);
  if (const auto& key = constraints.primary_key) {
    for (const std::string& column : key->columns) {
      auto& entry = wire.primary_key.emplace_back(relied_on<hms::SQLPrimaryKey>(catalog_name, table, column));
      entry.key_seq = static_cast<std::int32_t>(wire.primary_key.size());
      if (!key->name.empty()) entry.__set_pk_name(key->name);
    }
  }
  for (const auto& [column, name] : constraints.not_null) {
    auto& entry = wire.not_null.emplace_back(relied_on<hms::SQLNotNullConstraint>(catalog_name, table, column));
    if (!name.empty()) entry.__set_nn_name(name);
  }
  return wire;
}

RemoteMetastore::WireConstraints RemoteMetastore::read_constraints(const ObjectPath& table) {
  hms::PrimaryKeysRequest key_request;
  key_request.db_name = table.database;
  key_request.tbl_name = table.name;
  set_catalog(key_request);
  WireConstraints wire{.primary_key = caller_.read(&Client::get_primary_keys, key_request).primaryKeys};
  std::ranges::sort(wire.primary_key, {}, &hms::SQLPrimaryKey::key_seq);

  auto response = get_not_null_constraints_.call([&] {
    hms::NotNullConstraintsRequest request;
    request.catName = catalog_of(table.database);
    request.db_name = table.database;
    request.tbl_name = table.name;
    return caller_.read(&Client::get_not_null_constraints, request);
  });
  if (response) wire.not_null = std::move(response->notNullConstraints);
  return wire;
}

ConstraintRecords RemoteMetastore::get_constraints(const ObjectPath& table) {
  WireConstraints wire = read_constraints(table);
  ConstraintRecords constraints;
  for (hms::SQLPrimaryKey& entry : wire.primary_key) {
    if (!entry.rely_cstr) continue;
    if (!constraints.primary_key) constraints.primary_key = PrimaryKey{.name = std::move(entry.pk_name)};
    constraints.primary_key->columns.push_back(std::move(entry.column_name));
  }
  for (hms::SQLNotNullConstraint& entry : wire.not_null) {
    if (entry.rely_cstr) constraints.not_null.push_back({std::move(entry.column_name), std::move(entry.nn_name)});
  }
  return constraints;
}

void RemoteMetastore::add_constraints(const ObjectPath& table, const ConstraintRecords& constraints) {
  const WireConstraints wire = wire_constraints(table, constraints);
  try {
    if (!wire.primary_key.empty()) {
      hms::AddPrimaryKeyRequest request;
      request.primaryKeyCols = wire.primary_key;
      caller_.write({.what = "adding a primary key to table " + to_string(table),
                     .send = [&](Client& client) { client.add_primary_key(request); },
                     .read_back = [&] { return judge_added(wire.primary_key, read_constraints(table).primary_key); }});
    }
    if (!wire.not_null.empty()) {
      hms::AddNotNullConstraintRequest request;
      request.notNullConstraintCols = wire.not_null;
      caller_.write({.what = "adding NOT NULL to table " + to_string(table),
                     .send = [&](Client& client) { client.add_not_null_constraint(request); },
                     .read_back = [&] { return judge_added(wire.not_null, read_constraints(table).not_null); }});
    }
  } catch (const Refusal&) {
    require_table(table);
    throw;
  }
}

void RemoteMetastore::drop_constraint(const ObjectPath& table, const std::string& name) {
  const auto is_stored = [&] {
    const WireConstraints stored = read_constraints(table);
    return has_name(stored.primary_key, name) || has_name(stored.not_null, name);
  };
  // Any other kind of constraint is invisible to us, before and after.
  const Finding if_absent = is_stored() ? Finding::applied : Finding::unclear;
  hms::DropConstraintRequest request;
  request.dbname = table.database;
  request.tablename = table.name;
  request.constraintname = name;
  set_catalog(request);
  try {
    caller_.write(
        {.what = fmt::format("dropping constraint {} of table {}", detail::quote_identifier(name), to_string(table)),
         .send = [&](Client& client) { client.drop_constraint(request); },
         .read_back = [&] { return is_stored() ? Finding::not_applied : if_absent; }});
  } catch (const Refusal&) {
    require_table(table);
    throw;
  }
}

}  // namespace hivelink::thrift

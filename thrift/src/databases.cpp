#include <fmt/core.h>

#include "hivelink/detail/catalog_errors.hpp"
#include "read_back.hpp"
#include "remote_metastore.hpp"
#include "wire_records.hpp"

namespace hivelink::thrift {
namespace {

std::string named(const std::string& database) { return "database " + detail::quote_identifier(database); }

}  // namespace

std::vector<std::string> RemoteMetastore::list_databases() {
  if (catalog().empty()) return caller_.read(&Client::get_all_databases);
  return caller_.read(&Client::get_databases, fmt::format("@{}#", catalog()));
}

std::optional<DatabaseRecord> RemoteMetastore::get_database(const std::string& name) {
  return unless_missing([&] {
    hms::Database database = caller_.read(&Client::get_database, qualified(name));
    remember_catalog(database.catalogName);
    return from_wire(std::move(database));
  });
}

DatabaseRecord RemoteMetastore::require_database(const std::string& name) {
  std::optional<DatabaseRecord> database = get_database(name);
  if (!database) throw detail::no_database(name);
  return std::move(*database);
}

std::vector<std::string> RemoteMetastore::names_in(const std::string& database,
                                                   const std::function<std::vector<std::string>()>& list) {
  try {
    return list();
  } catch (const Refusal& refusal) {
    if (refusal.reason() == Reason::unknown_method || get_database(database)) throw;
    return {};
  }
}

void RemoteMetastore::create_database(const DatabaseRecord& database) {
  // A database has no time stamp by which to tell ours from an older one after a lost reply.
  if (get_database(database.name)) throw detail::database_taken(database.name);
  DatabaseRecord sent = database;
  sent.other_fields = nullptr;
  if (sent.owner.empty()) sent.owner = caller_.user();
  hms::Database wire = to_wire(sent);
  if (!catalog().empty()) wire.__set_catalogName(catalog());
  try {
    caller_.write({.what = "creating " + named(sent.name),
                   .send = [&](Client& client) { client.create_database(wire); },
                   .read_back = [&] { return judge_first_create(sent, get_database(sent.name)); },
                   .quotable = {&sent.parameters}});
  } catch (const Refusal& refusal) {
    if (refusal.reason() == Reason::exists || get_database(sent.name)) throw detail::database_taken(database.name);
    throw;
  }
}

void RemoteMetastore::alter_database(const DatabaseRecord& database) {
  const DatabaseRecord before = require_database(database.name);
  DatabaseRecord sent = database;
  if (!sent.other_fields) sent.other_fields = before.other_fields;
  const hms::Database wire = to_wire(sent);
  const std::string name = qualified(sent.name);
  const auto read_back = [&] {
    const std::optional<DatabaseRecord> stored = get_database(sent.name);
    // Servers ignore an empty description, and Hive 2 any description or location.
    const bool hive2 = server_info().generation == ServerGeneration::hive2;
    DatabaseRecord expected = sent;
    if (hive2 || sent.description.empty()) expected.description = stored ? stored->description : "";
    if (hive2 || sent.location.empty()) expected.location = before.location;
    return judge_alter(before, expected, stored);
  };
  try {
    caller_.write({.what = "altering " + named(sent.name),
                   .send = [&](Client& client) { client.alter_database(name, wire); },
                   .read_back = read_back,
                   .quotable = {&sent.parameters, &before.parameters}});
  } catch (const Refusal&) {
    require_database(sent.name);
    throw;
  }
}

void RemoteMetastore::drop_database(const std::string& name, Files files) {
  const DatabaseRecord before = require_database(name);
  const std::string argument = qualified(name);
  const bool delete_data = files == Files::remove_if_managed;
  try {
    caller_.write({.what = "dropping " + named(name),
                   .send = [&](Client& client) { client.drop_database(argument, delete_data, /*cascade=*/false); },
                   .read_back = [&] { return judge_drop(before, get_database(name)); }});
  } catch (const Refusal& refusal) {
    require_database(name);
    if (refusal.reason() == Reason::invalid_operation) throw detail::database_not_empty(name);
    throw;
  }
}

}  // namespace hivelink::thrift

#include "hivelink/detail/catalog_errors.hpp"
#include "read_back.hpp"
#include "remote_metastore.hpp"
#include "wire_records.hpp"

namespace hivelink::thrift {
namespace {

std::string named(const ObjectPath& function) { return "function " + to_string(function); }

}  // namespace

std::vector<std::string> RemoteMetastore::list_functions(const std::string& database) {
  return names_in(database, [&] { return caller_.read(&Client::get_functions, qualified(database), "*"); });
}

std::optional<FunctionRecord> RemoteMetastore::get_function(const ObjectPath& path) {
  return unless_missing(
      [&] { return from_wire(caller_.read(&Client::get_function, qualified(path.database), path.name)); });
}

FunctionRecord RemoteMetastore::require_function(const ObjectPath& path) {
  std::optional<FunctionRecord> function = get_function(path);
  if (!function) throw detail::no_function(path);
  return std::move(*function);
}

void RemoteMetastore::create_function(const FunctionRecord& function) {
  const ObjectPath path{function.database, function.name};
  if (get_function(path)) throw detail::function_taken(path);
  FunctionRecord sent = function;
  sent.other_fields = nullptr;
  if (sent.owner.empty()) sent.owner = caller_.user();
  hms::Function wire = to_wire(sent);
  set_catalog(wire);
  try {
    caller_.write({.what = "creating " + named(path),
                   .send = [&](Client& client) { client.create_function(wire); },
                   .read_back = [&] { return judge_first_create(sent, get_function(path)); }});
  } catch (const Refusal& refusal) {
    if (refusal.reason() == Reason::exists || get_function(path)) throw detail::function_taken(path);
    require_database(path.database);
    throw;
  }
}

void RemoteMetastore::alter_function(const FunctionRecord& function) {
  const ObjectPath path{function.database, function.name};
  const FunctionRecord before = require_function(path);
  hms::Function wire = to_wire(function);
  set_catalog(wire);
  const std::string database = qualified(path.database);
  try {
    caller_.write({.what = "altering " + named(path),
                   .send = [&](Client& client) { client.alter_function(database, path.name, wire); },
                   .read_back = [&] { return judge_alter(before, function, get_function(path)); }});
  } catch (const Refusal&) {
    require_function(path);
    throw;
  }
}

void RemoteMetastore::drop_function(const ObjectPath& path) {
  const FunctionRecord before = require_function(path);
  const std::string database = qualified(path.database);
  try {
    caller_.write({.what = "dropping " + named(path),
                   .send = [&](Client& client) { client.drop_function(database, path.name); },
                   .read_back = [&] { return judge_drop(before, get_function(path)); }});
  } catch (const Refusal&) {
    require_function(path);
    throw;
  }
}

}  // namespace hivelink::thrift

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
  // A function has no time stamp by which to tell ours from an older one after a lost reply.
  if (get_function(path)) throw detail::function_taken(path);
  FunctionRecord sent = function;
  sent.other_fields = nullptr;
  if (sent.owner.empty()) sent.owner = caller_.user();
  store_function(sent);
}

void RemoteMetastore::store_function(const FunctionRecord& function) {
  const ObjectPath path{function.database, function.name};
  hms::Function wire = to_wire(function);
  set_catalog(wire);
  try {
    caller_.write({.what = "creating " + named(path),
                   .send = [&](Client& client) { client.create_function(wire); },
                   .read_back = [&] { return judge_first_create(function, get_function(path)); }});
  } catch (const Refusal& refusal) {
    if (refusal.reason() == Reason::exists || get_function(path)) throw detail::function_taken(path);
    require_database(path.database);
    throw;
  }
}

// A server's own alter_function ignores the resources, and says nothing.
void RemoteMetastore::replace_function(const FunctionRecord& before, const FunctionRecord& after) {
  const ObjectPath path{before.database, before.name};
  drop_function(path);
  // Neither cancellation nor a deadline may leave the function dropped.
  const CallScope unlimited({});
  try {
    try {
      store_function(after);
    } catch (const Refusal&) {
      store_function(before);
      throw;
    }
  } catch (const ConnectionError& error) {
    throw OutcomeUnknown(named(path) + " was dropped to change its resources, and not made again: " + error.what(),
                         "create it again");
  }
}

void RemoteMetastore::alter_function(const FunctionRecord& function) {
  const ObjectPath path{function.database, function.name};
  const FunctionRecord before = require_function(path);
  if (function.resources != before.resources) return replace_function(before, function);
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

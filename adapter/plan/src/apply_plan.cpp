#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "comparison.hpp"
#include "hivelink/call_scope.hpp"
#include "hivelink/detail/parallel.hpp"
#include "hivelink/record_codec.hpp"
#include "statements.hpp"

namespace hivelink {
namespace plan {
namespace {

[[noreturn]] void fail_changed() {
  throw Conflict("someone else changed it after it was read", "look at a new plan, then apply again");
}

void check_before_writing(const Plan& plan, AllowDrop allow_drop) {
  for (const Change& change : plan.changes) {
    if (change.refusal) throw InvalidArgument(*change.refusal);
  }
  const auto is_destructive = [](const Change& change) { return change.risk == Risk::destructive; };
  const auto first = std::ranges::find_if(plan.changes, is_destructive);
  if (allow_drop == AllowDrop::yes || first == plan.changes.end()) return;
  const auto others = std::ranges::count_if(plan.changes, is_destructive) - 1;
  throw InvalidArgument(
      fmt::format("nothing was changed: the change to {} is destructive{}", describe(first->type, first->path),
                  others == 0 ? "" : fmt::format(", like {} more", others)),
      "pass --allow-drop to make destructive changes");
}

// An object that is already as the scripts want it is no conflict: a run that was killed may have had its write
// under way while this one was reading.
class Writer {
 public:
  Writer(HiveCatalog& live, const Definitions& defined)
      : live_(live), wanted_(*defined.catalog), redeclarer_(live, defined.catalog_name) {}

  void make(const Change& change) {
    try {
      if (change.type == ObjectType::database) return write_database(change);
      if (change.type == ObjectType::function) return write_function(change);
      write_table(change);
    } catch (Error& error) {
      std::string& message = error.diagnostic().message;
      message = fmt::format("{} {}: {}", name_of(change.operation), describe(change.type, change.path), message);
      throw;
    }
  }

 private:
  template <typename Object>
  static void update(const Change& change, Object& live, Object target) {
    if (differences(live, target, Secrets::show).empty()) return;
    if (change.operation != Operation::alter || fingerprint(live) != change.fingerprint) fail_changed();
    live = std::move(target);
  }

  void write_database(const Change& change) {
    const std::string& name = change.path.database;
    const Database wanted = wanted_.get_database(name);
    if (change.operation == Operation::create && live_.create_database(name, wanted, IfExists::ignore)) return;
    live_.alter_database(name, [&](Database& live) { update(change, live, reconcile(wanted, live)); }, IfMissing::fail);
  }

  void write_function(const Change& change) {
    if (change.operation == Operation::drop) {
      const auto record = live_.metastore().get_function(change.path);
      if (record && fingerprint(decode_function(*record)) != change.fingerprint) fail_changed();
      live_.drop_function(change.path, IfMissing::ignore);
      return;
    }
    const Function wanted = wanted_.get_function(change.path);
    if (change.operation == Operation::create && live_.create_function(change.path, wanted, IfExists::ignore)) return;
    live_.alter_function(change.path, [&](Function& live) { update(change, live, wanted); }, IfMissing::fail);
  }

  void write_table(const Change& change) {
    if (change.operation == Operation::drop) {
      if (!drop_if_unchanged(change)) fail_changed();
      return;
    }
    const Table wanted = wanted_.get_table(change.path);
    const bool is_free =
        change.operation == Operation::create || (change.operation == Operation::replace && drop_if_unchanged(change));
    if (is_free && live_.create_table(change.path, wanted, IfExists::ignore)) return;
    const auto edit = [&](Table& live) {
      if (kind_of(live) != kind_of(wanted)) fail_changed();
      update(change, live, redeclarer_.target(change.path, wanted, live));
    };
    live_.alter_table(change.path, edit, IfMissing::fail);
  }

  // True if the table is gone.
  bool drop_if_unchanged(const Change& change) {
    try {
      if (fingerprint(live_.get_table(change.path)) != change.fingerprint) return false;
    } catch (const TableNotFound&) {
      return true;
    } catch (const UnreadableTable&) {
      if (change.fingerprint != 0) return false;
    }
    live_.drop_table(change.path, IfMissing::ignore, Files::keep);
    return true;
  }

  HiveCatalog& live_;
  const HiveCatalog& wanted_;
  Redeclarer redeclarer_;
};

}  // namespace
}  // namespace plan

void apply_plan(HiveCatalog& catalog, const Plan& plan, const ApplyOptions& options) {
  plan::check_before_writing(plan, options.allow_drop);
  plan::Writer writer(catalog, plan.definitions);
  std::mutex mutex;
  std::size_t done = 0;
  for (std::span rest(plan.changes); !rest.empty();) {
    const auto next = std::ranges::upper_bound(rest, rest.front().stage, {}, &Change::stage);
    const auto stage = rest.first(static_cast<std::size_t>(next - rest.begin()));
    detail::parallel_for(stage.size(), catalog.metastore().traits().connections, [&](std::size_t index) {
      CallScope::check();
      writer.make(stage[index]);
      const std::scoped_lock lock(mutex);
      if (options.on_done) options.on_done(stage[index]);
      if (options.progress) options.progress(++done, plan.changes.size());
    });
    rest = rest.subspan(stage.size());
  }
}

}  // namespace hivelink

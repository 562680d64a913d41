#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "comparison.hpp"
#include "hivelink/detail/catalog_errors.hpp"
#include "hivelink/detail/keep_lines.hpp"
#include "hivelink/detail/parallel.hpp"
#include "hivelink/detail/stored_views.hpp"
#include "hivelink/detail/text.hpp"
#include "refusals.hpp"
#include "statements.hpp"

namespace hivelink {
namespace plan {
namespace {

using detail::ObjectSet;

// Stages follow ObjectType, and views their depth. Drops come last and in the reverse order, so that an interrupted
// run has lost nothing that it was to replace.
constexpr auto functions_stage = static_cast<std::size_t>(ObjectType::function);
constexpr auto views_stage = static_cast<std::size_t>(ObjectType::view);

// Notes what the scripts use without defining it.
class UseRecorder : public CatalogWindow {
 public:
  using CatalogWindow::CatalogWindow;

  [[nodiscard]] Table get_table(const ObjectPath& path) const override {
    if (hidden_.contains(path)) {
      withheld_ = path;
      throw detail::no_table(path);
    }
    used_.tables.insert(path);
    return CatalogWindow::get_table(path);
  }
  [[nodiscard]] Function get_function(const ObjectPath& path) const override {
    used_.functions.insert(path);
    return CatalogWindow::get_function(path);
  }
  [[nodiscard]] const ObjectSet& used() const { return used_; }

  // A statement that ran before the scripts' definition of a table saw the stored one. If that has other columns,
  // this hides all such tables, and returns true.
  bool hide_superseded(const Definitions& defined) {
    std::set<ObjectPath> both;
    std::ranges::copy_if(used_.tables, std::inserter(both, both.end()),
                         [&](const ObjectPath& path) { return defined.tables.contains(path); });
    const auto differs = [&](const ObjectPath& path) {
      return table_exists(path) &&
             !detail::same_shape(get_table(path).columns, defined.catalog->get_table(path).columns);
    };
    if (std::ranges::none_of(both, differs)) return false;
    hidden_ = std::move(both);
    return true;
  }
  [[nodiscard]] const std::optional<ObjectPath>& withheld() const { return withheld_; }

 private:
  std::set<ObjectPath> hidden_;
  mutable std::optional<ObjectPath> withheld_;
  mutable ObjectSet used_;
};

std::vector<std::string> names_in(const std::string& database, const std::map<ObjectPath, Origin>& objects) {
  std::vector<std::string> names;
  for (auto at = objects.lower_bound({database, ""}); at != objects.end() && at->first.database == database; ++at) {
    names.push_back(at->first.name);
  }
  return names;
}

Change alteration(ObjectType type, const ObjectPath& path, std::vector<Difference> found, std::size_t fingerprint) {
  Change change{.operation = Operation::alter,
                .type = type,
                .path = path,
                .differences = std::move(found),
                .fingerprint = fingerprint};
  for (const Difference& difference : change.differences) change.risk = std::max(change.risk, difference.risk);
  return change;
}

class Planner {
 public:
  Planner(const HiveCatalog& live, Plan& plan, const PlanOptions& options, ObjectSet kept, ObjectSet used)
      : live_(live),
        wanted_(*plan.definitions.catalog),
        plan_(plan),
        options_(options),
        kept_(std::move(kept)),
        used_(std::move(used)),
        redeclarer_(live, plan.definitions.catalog_name),
        refusals_(live) {}

  void run() {
    const Definitions& defined = plan_.definitions;
    if (options_.prune == Prune::yes) add_indirect_uses();
    std::set<std::string> named;
    for (const auto& entry : defined.databases) named.insert(entry.first);
    for (const auto& entry : defined.tables) named.insert(entry.first.database);
    for (const auto& entry : defined.functions) named.insert(entry.first.database);
    const std::vector<std::string> databases(named.begin(), named.end());
    detail::parallel_for(databases.size(), live_.metastore().traits().connections,
                         [&](std::size_t index) { compare_database(databases[index]); });
    mark_what_breaks_views(databases);
    put_in_order();
    refusals_.check_key_names(plan_.changes);
    for (Change& change : plan_.changes) locate_refusal(change);
    note_partitions();
  }

 private:
  // A job, and a view that is kept, break as well as a view that is defined.
  void add_indirect_uses() {
    used_.tables.insert(plan_.definitions.tables_of_jobs.begin(), plan_.definitions.tables_of_jobs.end());
    used_.functions.insert(plan_.definitions.functions_of_jobs.begin(), plan_.definitions.functions_of_jobs.end());
    const std::vector<ObjectPath> paths(kept_.tables.begin(), kept_.tables.end());
    detail::parallel_for(paths.size(), live_.metastore().traits().connections, [&](std::size_t index) {
      const std::optional<TableRecord> kept = live_.metastore().get_table(paths[index]);
      if (!kept) return;
      const std::scoped_lock lock(mutex_);
      for (const ObjectPath& named : detail::paths_in(kept->view_expanded_text)) {
        used_.tables.insert(named);
        used_.functions.insert(named);
      }
    });
  }

  void compare_database(const std::string& database) {
    const bool exists = !plan_.definitions.databases.contains(database) || compare_declared_database(database);
    compare_tables(database, exists);
    const std::vector<std::string> functions = names_in(database, plan_.definitions.functions);
    const bool pruning = exists && options_.prune == Prune::yes;
    std::vector<std::string> stored;
    if (pruning || (exists && !functions.empty())) stored = live_.metastore().list_functions(database);
    std::ranges::sort(stored);
    detail::parallel_for(functions.size(), live_.metastore().traits().connections, [&](std::size_t index) {
      compare_function({database, functions[index]}, std::ranges::binary_search(stored, functions[index]));
    });
    if (!pruning) return;
    for (const std::string& name : stored) {
      const ObjectPath path{database, name};
      if (plan_.definitions.functions.contains(path) || kept_.functions.contains(path)) continue;
      add_drop(ObjectType::function, path, fingerprint(live_.get_function(path)));
    }
  }

  // Returns whether it exists.
  bool compare_declared_database(const std::string& name) {
    const ObjectPath path{.database = name};
    Database live;
    try {
      live = live_.get_database(name);
    } catch (const DatabaseNotFound&) {
      add({.type = ObjectType::database, .path = path});
      return false;
    }
    const Database target = reconcile(wanted_.get_database(name), live);
    Change change =
        alteration(ObjectType::database, path, differences(live, target, options_.secrets), fingerprint(live));
    change.refusal = refusals_.of_database_alter(live, target);
    add(std::move(change));
    return true;
  }

  void compare_function(const ObjectPath& path, bool exists) {
    if (!exists) return add({Operation::create, ObjectType::function, path});
    const Function live = live_.get_function(path);
    add(alteration(ObjectType::function, path, differences(live, wanted_.get_function(path), options_.secrets),
                   fingerprint(live)));
  }

  void compare_tables(const std::string& database, bool exists) {
    std::vector<std::string> names = names_in(database, plan_.definitions.tables);
    std::set<std::string> missing(names.begin(), names.end());
    if (exists && options_.prune == Prune::yes) {
      names = live_.metastore().list_tables(database);
      std::erase_if(names, [&](const std::string& name) {
        return !missing.contains(name) && kept_.tables.contains({database, name});
      });
    }
    const auto on_table = [&](const std::string& name, Table&& live) {
      const ObjectPath path{database, name};
      refusals_.note_stored_key(path, live);
      if (missing.erase(name) == 0) return add_drop(type_of(live), path, fingerprint(live));
      compare_table(path, live);
    };
    const auto on_unreadable = [&](const std::string& name, const Error& /*why*/) {
      const ObjectPath path{database, name};
      if (missing.erase(name) == 0) return add_drop(ObjectType::table, path, 0);
      add_replacement(path, "unreadable table", 0);
    };
    if (exists && !names.empty()) live_.get_tables(database, names, on_table, on_unreadable);
    for (const std::string& name : missing) add(creation({database, name}));
  }

  void compare_table(const ObjectPath& path, const Table& live) {
    Table wanted = wanted_.get_table(path);
    if (kind_of(wanted) != kind_of(live)) return add_replacement(path, kind_of(live), fingerprint(live));
    const Table target = redeclarer_.target(path, std::move(wanted), live);
    std::vector<Difference> found = differences(live, target, options_.secrets);
    if (found.empty()) return add({Operation::alter, type_of(live), path});
    Change change = alteration(type_of(live), path, std::move(found), fingerprint(live));
    change.refusal = refusals_.of_alter(path, live, target);
    if (!detail::same_shape(live.columns, target.columns)) {
      const std::scoped_lock lock(mutex_);
      reshaped_.emplace(path, std::pair(live.columns, target.columns));
    }
    add(std::move(change));
  }

  Change creation(const ObjectPath& path) {
    const StoredTable stored{*wanted_.metastore().get_table(path), wanted_.metastore().get_constraints(path)};
    return {.type = is_view(stored.record) ? ObjectType::view : ObjectType::table,
            .path = path,
            .refusal = refusals_.of_create(stored)};
  }

  void add_replacement(const ObjectPath& path, const std::string& old_kind, std::size_t old_fingerprint) {
    Change change = creation(path);
    change.operation = Operation::replace;
    change.risk = Risk::destructive;
    change.differences = {{Aspect::kind, {}, old_kind, kind_of(wanted_.get_table(path)), Risk::destructive}};
    change.fingerprint = old_fingerprint;
    add(std::move(change));
  }

  void add_drop(ObjectType type, const ObjectPath& path, std::size_t old_fingerprint) {
    Change change{Operation::drop, type, path, Risk::destructive};
    change.fingerprint = old_fingerprint;
    if ((type == ObjectType::function ? used_.functions : used_.tables).contains(path)) {
      change.refusal = {
          .message = "the scripts use it, but do not define it",
          .hint = fmt::format("define it, or spare it with the line: {}", detail::trim(keep_line(type, path)))};
    }
    add(std::move(change));
  }

  // An alter without differences counts as unchanged.
  void add(Change change) {
    const std::scoped_lock lock(mutex_);
    if (change.operation != Operation::drop && options_.progress) {
      const Definitions& defined = plan_.definitions;
      options_.progress(++compared_, defined.databases.size() + defined.tables.size() + defined.functions.size());
    }
    if (change.operation == Operation::alter && change.differences.empty()) {
      ++plan_.unchanged;
    } else {
      plan_.changes.push_back(std::move(change));
    }
  }

  // The views that the scripts define are resolved against the new columns. Others may rest on the old ones.
  void mark_what_breaks_views(const std::vector<std::string>& databases) {
    if (reshaped_.empty()) return;
    detail::StoredViews views;
    for (const std::string& database : databases) views.read(live_, database);
    const auto stays = [&](const ObjectPath& view) {
      return !plan_.definitions.tables.contains(view) && (options_.prune == Prune::no || kept_.tables.contains(view));
    };
    for (Change& change : plan_.changes) {
      const auto columns = reshaped_.find(change.path);
      if (change.type == ObjectType::function || columns == reshaped_.end()) continue;
      for (const ObjectPath& view :
           views.broken_by(live_, change.path, columns->second.first, columns->second.second)) {
        if (!stays(view)) continue;
        change.risk = std::max(change.risk, Risk::breaking);
        if (const auto& warn = options_.scripts.catalog.warn) warn(detail::broken_view_warning(view, change.path));
      }
    }
  }

  void put_in_order() {
    std::map<ObjectPath, std::string> queries;
    for (const Change& change : plan_.changes) {
      if (change.type != ObjectType::view || change.operation == Operation::drop) continue;
      queries.emplace(change.path, wanted_.metastore().get_table(change.path)->view_expanded_text);
    }
    const std::map<ObjectPath, std::size_t> depths = view_depths(queries);
    std::size_t drops_stage = views_stage;
    for (const auto& [path, depth] : depths) drops_stage = std::max(drops_stage, views_stage + depth + 1);
    for (Change& change : plan_.changes) {
      const auto rank = static_cast<std::size_t>(change.type);
      if (change.operation != Operation::drop) {
        change.stage = rank + (change.type == ObjectType::view ? depths.at(change.path) : 0);
      } else if (refusals_.holds_wanted_key_name(change)) {
        change.stage = functions_stage;
      } else {
        change.stage = drops_stage + views_stage - rank;
      }
    }
    std::ranges::sort(plan_.changes, {},
                      [](const Change& change) { return std::tie(change.stage, change.path, change.type); });
  }

  void locate_refusal(Change& change) const {
    if (!change.refusal) return;
    change.refusal->message = fmt::format("cannot {} {}: {}", name_of(change.operation),
                                          describe(change.type, change.path), change.refusal->message);
    if (change.operation == Operation::drop) return;
    const Definitions& defined = plan_.definitions;
    const Origin& origin = change.type == ObjectType::database ? defined.databases.at(change.path.database)
                                                               : defined.tables.at(change.path);
    change.refusal->location = Location{.file = origin.file, .line = origin.line};
  }

  void note_partitions() const {
    for (const auto& [path, origin] : plan_.definitions.tables) {
      if (!options_.scripts.note || wanted_.metastore().list_partition_names(path, {}).empty()) continue;
      options_.scripts.note({fmt::format("skipped the partitions that the scripts add to {}", to_string(path)),
                             "`hivelink partitions add` adds them",
                             Location{.file = origin.file, .line = origin.line}});
    }
  }

  const HiveCatalog& live_;
  const HiveCatalog& wanted_;
  Plan& plan_;
  const PlanOptions& options_;
  ObjectSet kept_;
  ObjectSet used_;
  Redeclarer redeclarer_;
  Refusals refusals_;
  /// Their columns before and after.
  std::map<ObjectPath, std::pair<std::vector<Column>, std::vector<Column>>> reshaped_;
  std::mutex mutex_;
  std::size_t compared_ = 0;
};

template <typename Enum>
std::string_view nth(Enum value, std::initializer_list<std::string_view> names) {
  return names.begin()[static_cast<std::size_t>(value)];
}

}  // namespace
}  // namespace plan

std::string_view name_of(ObjectType type) { return plan::nth(type, {"database", "function", "table", "view"}); }

std::string_view name_of(Operation operation) { return plan::nth(operation, {"create", "alter", "replace", "drop"}); }

std::string_view name_of(Risk risk) { return plan::nth(risk, {"safe", "breaking", "destructive"}); }

std::string_view name_of(Aspect aspect) {
  return plan::nth(aspect, {"kind", "column", "column comment", "column order", "watermark", "primary key",
                            "partition keys", "comment", "option", "query", "external", "location", "file format",
                            "serde property", "buckets", "skew", "implementation"});
}

std::string describe(ObjectType type, const ObjectPath& path) {
  return fmt::format("{} {}", name_of(type),
                     type == ObjectType::database ? detail::quote_identifier(path.database) : to_string(path));
}

Plan make_plan(const HiveCatalog& catalog, std::vector<Source> scripts, const PlanOptions& options) {
  const auto recorder = std::make_shared<plan::UseRecorder>(catalog);
  ScriptOptions script_options = options.scripts;
  script_options.variables = Variables::fill;
  script_options.on_error = OnError::stop;
  script_options.existing = recorder;
  Plan result{.definitions = evaluate_scripts(scripts, script_options)};
  if (recorder->hide_superseded(result.definitions)) {
    // They have been told.
    script_options.note = script_options.catalog.warn = nullptr;
    try {
      result.definitions = evaluate_scripts(scripts, script_options);
    } catch (Error& error) {
      if (const auto& table = recorder->withheld()) {
        error.diagnostic().hint =
            fmt::format("the scripts change {} only later; move its statement up", to_string(*table));
      }
      throw;
    }
  }
  detail::ObjectSet kept = detail::kept_objects(scripts);
  scripts.clear();
  plan::Planner(catalog, result, options, std::move(kept), recorder->used()).run();
  return result;
}

}  // namespace hivelink

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/scripts.hpp"
#include "hivelink/secrets.hpp"

// Compares scripts with a live catalog, and makes the changes that bring the catalog to the scripts' state.
namespace hivelink {

enum class ObjectType { database, function, table, view };
/// A replacement is a drop and a create, for what no alter can do.
enum class Operation { create, alter, replace, drop };
/// In rising order. Breaking: a job or query that reads the object may fail or see other data. Destructive: part of
/// the catalog is lost, or files lose their protection.
enum class Risk { safe, breaking, destructive };
enum class Aspect {
  kind,
  column,
  column_comment,
  column_order,
  watermark,
  primary_key,
  partition_keys,
  comment,
  option,
  query,
  external,
  location,
  file_format,
  serde_property,
  buckets,
  skew,
  implementation,
};

[[nodiscard]] std::string_view name_of(ObjectType type);
[[nodiscard]] std::string_view name_of(Operation operation);
[[nodiscard]] std::string_view name_of(Risk risk);
[[nodiscard]] std::string_view name_of(Aspect aspect);

struct Difference {
  Aspect aspect = Aspect::kind;
  std::string name;  ///< The column, or the key of the option or property.
  /// For people. One is unset if the thing is added or removed.
  std::optional<std::string> before;
  std::optional<std::string> after;
  Risk risk = Risk::safe;
};

struct Change {
  Operation operation = Operation::create;
  ObjectType type = ObjectType::table;
  ObjectPath path;  ///< A database has no `name`.
  Risk risk = Risk::safe;
  /// Of an alter or a replacement.
  std::vector<Difference> differences;
  /// Why the metastore would refuse this change.
  std::optional<Diagnostic> refusal;
  /// A change waits for all those of lower stages; those of one stage are independent.
  std::size_t stage = 0;
  /// Of the object as it was read.
  std::size_t fingerprint = 0;
};

struct Plan {
  /// By stage, then by name.
  std::vector<Change> changes;
  std::size_t unchanged = 0;
  /// What the scripts define, secrets included.
  Definitions definitions;
};

enum class Prune { no, yes };

struct PlanOptions {
  /// Its `variables`, `on_error` and `existing` are ignored: variables are filled in, and the first error ends the
  /// call.
  ScriptOptions scripts;
  /// Whether to drop the other objects of the databases that the scripts create or put something into. Objects that
  /// a `-- hivelink: keep` line names are spared.
  Prune prune = Prune::no;
  /// For the texts of each Difference.
  Secrets secrets = Secrets::mask;
  Progress progress;
};

/// Only reads. A change that the metastore would refuse is part of the plan, with its `refusal`.
/// @throws Error with its place, for a fault in the scripts.
[[nodiscard]] Plan make_plan(const HiveCatalog& catalog, std::vector<Source> scripts, const PlanOptions& options = {});

enum class AllowDrop { no, yes };

struct ApplyOptions {
  AllowDrop allow_drop = AllowDrop::no;
  /// Hears of each change once it is made. Never called from two threads at once.
  std::function<void(const Change&)> on_done;
  Progress progress;
};

/// Makes the changes, those of one stage in parallel. It never deletes files. After a failure, the changes made so far
/// stay; planning again gives the rest.
/// @throws InvalidArgument before any write, if a change has a refusal, or is destructive without AllowDrop::yes.
/// @throws Conflict if an object is neither as it was read nor as the scripts want it.
void apply_plan(HiveCatalog& catalog, const Plan& plan, const ApplyOptions& options = {});

/// Such as "table `shop`.`orders`".
[[nodiscard]] std::string describe(ObjectType type, const ObjectPath& path);

}  // namespace hivelink

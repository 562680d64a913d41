#include <fmt/core.h>

#include <mutex>

#include "commands.hpp"
#include "interrupt.hpp"
#include "metastore_options.hpp"
#include "output.hpp"
#include "plan_view.hpp"

namespace hivelink::cli {
namespace {

struct PlanArguments {
  void add_to(const Command& command) {
    command.arguments("PATH", paths, Need::required, "Scripts, folders of them, or - for standard input");
    command.choice("--from", from, {"flink", "hive"}, "The scripts' dialect (default: flink)");
    command.flag("--prune", prune, "Also drop the other objects of the databases that the scripts name");
    command.flag("--json", json, "Print the changes as JSON");
    storing.add_to(command);
    metastore.add_to(command);
  }

  std::vector<std::string> paths;
  std::string from = "flink";
  bool prune = false;
  bool json = false;
  bool check = false;
  bool allow_drop = false;
  StoringOptions storing;
  MetastoreOptions metastore;
};

// A table is encoded once for the plan and once for the write. Only the first warning has a place, and is enough.
WarningHandler without_repeats() {
  struct Heard {
    std::mutex mutex;
    std::set<std::string> messages;
  };
  return [heard = std::make_shared<Heard>()](const Diagnostic& diagnostic) {
    const std::scoped_lock lock(heard->mutex);
    if (heard->messages.insert(diagnostic.message).second || diagnostic.location) warn(diagnostic);
  };
}

struct Planned {
  std::shared_ptr<HiveCatalog> catalog;
  Plan plan;
};

Planned planned(const PlanArguments& arguments, std::vector<Source> scripts) {
  const MetastoreChoice choice = arguments.metastore.choose();
  HiveCatalogOptions storing = arguments.storing.catalog_options();
  storing.warn = without_repeats();
  auto catalog = arguments.metastore.open(choice, storing);
  ProgressBar bar("comparing");
  Plan plan = make_plan(*catalog, std::move(scripts),
                        {.scripts = {.dialect = arguments.from == "hive" ? Dialect::hive : Dialect::flink,
                                     .catalog_name = choice.catalog_name,
                                     .catalog = storing,
                                     .note = note},
                         .prune = arguments.prune ? Prune::yes : Prune::no,
                         .secrets = arguments.metastore.secrets(),
                         .progress = std::ref(bar)});
  return {std::move(catalog), std::move(plan)};
}

// True if there are any.
bool report_refusals(const Plan& plan) {
  bool any = false;
  for (const Change& change : plan.changes) {
    if (change.refusal) report(*change.refusal, "error");
    any = any || change.refusal;
  }
  return any;
}

Exit run_plan(const PlanArguments& arguments) {
  const Plan plan = planned(arguments, read_scripts(arguments.paths)).plan;
  if (arguments.json) {
    print_plan_json(plan, nullptr, arguments.metastore.secrets());
  } else {
    print_plan(plan);
  }
  if (report_refusals(plan)) return Exit::refused;
  return arguments.check && !plan.changes.empty() ? Exit::drift : Exit::done;
}

Exit run_apply(const PlanArguments& arguments) {
  std::vector<Source> scripts = read_scripts(arguments.paths);
  const Interruptible interruptible;
  const Planned input = planned(arguments, std::move(scripts));
  const Plan& plan = input.plan;
  if (!arguments.json) print_plan(plan);
  say_metastore(*input.catalog);
  std::set<const Change*> made;
  const auto summarise = [&] {
    if (arguments.json) print_plan_json(plan, &made, arguments.metastore.secrets());
    if (made.empty()) return;
    say(fmt::format("made {} of {} changes{}", made.size(), plan.changes.size(),
                    made.size() < plan.changes.size() ? "; apply again for the rest" : ""));
  };
  const bool refused = report_refusals(plan);
  try {
    ProgressBar bar("applying");
    if (!refused) {
      apply_plan(*input.catalog, plan,
                 {.allow_drop = arguments.allow_drop ? AllowDrop::yes : AllowDrop::no,
                  .on_done = [&](const Change& change) { made.insert(&change); },
                  .progress = std::ref(bar)});
    }
  } catch (const Error&) {
    summarise();
    throw;
  }
  summarise();
  return refused ? Exit::refused : Exit::done;
}

}  // namespace

void add_plan_commands(const Command& root) {
  const auto arguments = std::make_shared<PlanArguments>();
  const Command plan = root.subcommand("plan", "Show what would bring the catalog to the scripts' state");
  plan.flag("--check", arguments->check, "Exit with status 4 if anything would change");
  arguments->add_to(plan);
  plan.run([arguments] { return run_plan(*arguments); });

  const Command apply = root.subcommand("apply", "Bring the catalog to the scripts' state");
  apply.flag("--allow-drop", arguments->allow_drop, "Make destructive changes too");
  arguments->add_to(apply);
  apply.run([arguments] { return run_apply(*arguments); });
}

}  // namespace hivelink::cli

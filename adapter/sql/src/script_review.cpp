#include "script_review.hpp"

#include <fmt/core.h>

#include "hivelink/ddl.hpp"
#include "hivelink/detail/keep_lines.hpp"
#include "hivelink/detail/stored_views.hpp"
#include "hivelink/metastore_rules.hpp"
#include "hivelink/record_codec.hpp"
#include "parser.hpp"

namespace hivelink::sql {
namespace {

// Without what two spellings of one definition may differ in.
Table essence(Table table) {
  table = as_declared(std::move(table));
  if (auto& storage = table.storage) {
    if (!storage->location.empty()) storage->location = location_key(storage->location);
    if (const auto format = file_format_of(*storage)) storage->output_format = *format;
  }
  return table;
}

// As a catalog would give it back.
Table declared_by(Statement create, const ObjectPath& path, const HiveCatalogOptions& options, const Context& context) {
  auto* table = std::get_if<CreateTable>(&create.action);
  const StoredTable stored = encode_table(
      path,
      table != nullptr ? resolve_table(*table, context) : resolve_view(std::get<CreateView>(create.action), context),
      {.widen = options.widen, .shorten_comments = options.shorten_comments});
  return decode_table(stored.record, stored.constraints);
}

bool misses_foreign_table(const Workspace& workspace) {
  return workspace.missed_table && &workspace.catalog(workspace.missed_table->catalog) != workspace.stand_in;
}

bool changes_table(const Statement& statement) {
  return statement.is<AlterTable, RenameTable, DropTable, AddPartitions, DropPartitions, AlterPartition>();
}

}  // namespace

void tell(const WarningHandler& handler, const Source& script, const Statement& statement, Diagnostic diagnostic) {
  if (!handler) return;
  diagnostic.location = script.locate(statement.span);
  diagnostic.location->excerpt.clear();
  handler(diagnostic);
}

std::optional<std::string> ScriptReview::created_elsewhere(const ObjectPath& path, const Source& script) const {
  const auto found = defined_.tables.find(path);
  if (found == defined_.tables.end() || found->second.file == script.name()) return std::nullopt;
  return fmt::format("{}:{}", found->second.file, found->second.line);
}

void ScriptReview::after_write(const Statement& statement, const ObjectPath& path, const Context& context) {
  if (const auto& used = context.workspace.temporary_used) {
    tell(options_.catalog.warn, context.source, statement,
         {fmt::format("{} uses {}, which is temporary and is not stored with it", to_string(path),
                      to_string(used->path)),
          "only a job that declares that again can read it"});
  }
  if (statement.is<AlterTable, RenameTable, DropTable>()) changed_.insert(path);
  if (!statement.is<DropTable>()) return;
  if (const auto first = created_elsewhere(path, context.source)) {
    tell(options_.note, context.source, statement,
         {fmt::format("this drops {}, which {} creates", to_string(path), *first)});
  }
}

void ScriptReview::after_no_change(const Statement& statement, const ObjectPath& path, const Context& context) const {
  if (!options_.catalog.warn || !statement.is<CreateTable, CreateView>()) return;
  const auto first = created_elsewhere(path, context.source);
  if (!first) return;
  const Statement again = Parser::again(statement, context.source, options_.variables);
  if (essence(defined_.catalog->get_table(path)) == essence(declared_by(again, path, options_.catalog, context)))
    return;
  tell(options_.catalog.warn, context.source, statement,
       {fmt::format("{} is defined differently at {}, and that definition counts", to_string(path), *first),
        "make the two equal, or keep only one; `hivelink convert` prints each in one spelling"});
}

void ScriptReview::at_end(std::shared_ptr<Catalogs> catalogs) const {
  if (!options_.catalog.warn || changed_.empty()) return;
  const HiveCatalog& catalog = *defined_.catalog;
  Workspace workspace(std::move(catalogs), Dialect::flink);
  workspace.current_catalog = defined_.catalog_name;
  workspace.stand_in = &catalog;
  workspace.behind = options_.existing.get();
  const auto is_changed = [&](const ObjectPath& input) { return changed_.contains(input); };
  for (const std::string& database : catalog.list_databases()) {
    for (const std::string& name : catalog.list_views(database)) {
      const ObjectPath path{database, name};
      const Table view = catalog.get_table(path);
      if (!view.view || std::ranges::none_of(detail::paths_in(view.view->expanded), is_changed)) continue;
      const auto fault = detail::fault_of({view.view->expanded, view.columns.size()}, workspace);
      if (!fault) continue;
      const Origin& origin = defined_.tables.at(path);
      options_.catalog.warn({fmt::format("a later statement leaves view {} unreadable: {}", to_string(path), *fault),
                             "define the view after that statement; a folder's files run in the order of their names",
                             Location{.file = origin.file, .line = origin.line}});
    }
  }
}

bool ScriptReview::misses_kept_table(const Workspace& workspace) {
  if (!workspace.missed_table || misses_foreign_table(workspace)) return false;
  if (!kept_) kept_ = detail::kept_objects(scripts_).tables;
  return kept_->contains(workspace.missed_table->path);
}

void ScriptReview::explain(Error& error, const Statement& statement, const ObjectPath& path, const Context& context) {
  std::string& hint = error.diagnostic().hint;
  const auto& missed = context.workspace.missed_table;
  if (error.kind() == ErrorKind::table_already_exists) {
    const bool creates = statement.is<CreateTable, CreateView>() && statement.lifetime == Lifetime::permanent;
    if (const auto first = created_elsewhere(path, context.source); first && creates) hint = *first + " creates it too";
  } else if (error.kind() == ErrorKind::table_not_found && changes_table(statement)) {
    hint = "scripts change only what they create; `hivelink sql` changes what a metastore holds";
  } else if (missed && misses_foreign_table(context.workspace)) {
    hint = fmt::format("catalog {} is not connected to", detail::quote_identifier(missed->catalog));
  } else if (misses_kept_table(context.workspace)) {
    hint = "a keep line names it; create it in Flink first";
  }
}

bool ScriptReview::excuse(const Statement& statement, const ObjectPath& path, const Context& context) {
  const auto& missed = context.workspace.missed_table;
  if (options_.existing || !missed || !misses_kept_table(context.workspace)) return false;
  tell(options_.note, context.source, statement,
       {fmt::format("skipped: this needs {}, which only the metastore has", to_string(missed->path))});
  if (kept_ && statement.lifetime == Lifetime::permanent) kept_->insert(path);
  return true;
}

}  // namespace hivelink::sql

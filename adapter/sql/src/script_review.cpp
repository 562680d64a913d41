#include "script_review.hpp"

#include <fmt/core.h>

#include "hivelink/detail/stored_views.hpp"
#include "hivelink/record_codec.hpp"

namespace hivelink::sql {
namespace {

// Flink resolves the stored text again whenever the view is read.
std::optional<std::string> fault_of(const Table& view, Workspace& workspace) {
  const Source text("", view.view.value().expanded);
  try {
    detail::TokenCursor cursor(text);
    const std::size_t count = detail::resolve_query(*detail::parse_query(cursor), text, workspace).columns.size();
    if (count == view.columns.size()) return std::nullopt;
    return fmt::format("it has {}, and its query now gives {}", detail::counted(view.columns.size(), "column"), count);
  } catch (const InvalidArgument& error) {
    return error.what();
  } catch (const TableNotFound& error) {
    return error.what();
  }
}

}  // namespace

std::optional<std::string> created_elsewhere(const Definitions& defined, const ObjectPath& path, const Source& script) {
  const auto found = defined.tables.find(path);
  if (found == defined.tables.end() || found->second.file == script.name()) return std::nullopt;
  return fmt::format("{}:{}", found->second.file, found->second.line);
}

bool declares_otherwise(Statement create, const ObjectPath& path, const Definitions& defined,
                        const HiveCatalogOptions& options, const Context& context) {
  auto* table = std::get_if<CreateTable>(&create.action);
  const StoredTable stored = encode_table(
      path,
      table != nullptr ? resolve_table(*table, context) : resolve_view(std::get<CreateView>(create.action), context),
      {.widen = options.widen, .shorten_comments = options.shorten_comments});
  return decode_table(stored.record, stored.constraints) != defined.catalog->get_table(path);
}

void review_views(const Definitions& defined, const std::set<ObjectPath>& changed, Workspace& workspace,
                  const WarningHandler& warn) {
  const auto is_changed = [&](const ObjectPath& input) { return changed.contains(input); };
  for (const std::string& database : defined.catalog->list_databases()) {
    for (const std::string& name : defined.catalog->list_views(database)) {
      const ObjectPath path{database, name};
      const Table view = defined.catalog->get_table(path);
      if (std::ranges::none_of(detail::paths_in(view.view.value().expanded), is_changed)) continue;
      const auto fault = fault_of(view, workspace);
      if (!fault) continue;
      const Origin& origin = defined.tables.at(path);
      warn({fmt::format("a later statement leaves view {} unreadable: {}", to_string(path), *fault),
            "define the view after that statement; files run in the order of their names",
            Location{.file = origin.file, .line = origin.line}});
    }
  }
}

}  // namespace hivelink::sql

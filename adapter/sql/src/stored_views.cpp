#include "hivelink/detail/stored_views.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hivelink/detail/column_index.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink::detail {
namespace {

bool selects_star(std::span<const Token> tokens) {
  const auto star_after = [](const Token& before, const Token& token) {
    return token.is("*") && (before.is("SELECT") || before.is("DISTINCT") || before.is(",") || before.is("."));
  };
  return std::ranges::adjacent_find(tokens, star_after) != tokens.end();
}

}  // namespace

std::optional<ObjectPath> path_at(std::span<const Token> tokens) {
  if (tokens.size() < 3 || !tokens[0].is_name() || tokens[1].text != "." || !tokens[2].is_name()) return std::nullopt;
  return ObjectPath{to_lower(identifier_value(tokens[0])), to_lower(identifier_value(tokens[2]))};
}

std::vector<ObjectPath> paths_in(std::string_view query) {
  std::vector<ObjectPath> paths;
  const std::vector<Token> tokens = tokens_of(query);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (auto path = path_at(std::span(tokens).subspan(i))) paths.push_back(std::move(*path));
  }
  return paths;
}

void StoredViews::read(const Catalog& catalog, const std::string& database) {
  if (!databases_.insert(database).second) return;
  const auto add = [&](const std::string& name, Table&& table) {
    if (!table.view) return;
    const ObjectPath view{database, name};
    for (const ObjectPath& input : paths_in(table.view->expanded)) readers_[input].insert(view);
    queries_.emplace(view, std::move(table.view->expanded));
  };
  try {
    const std::vector<std::string> names = catalog.list_views(database);
    if (!names.empty()) catalog.get_tables(database, names, add, [](const std::string&, const Error&) {});
  } catch (const DatabaseNotFound&) {
    return;
  }
}

std::vector<ObjectPath> StoredViews::broken_by(const ObjectPath& table, std::span<const Column> before,
                                               std::span<const Column> after) const {
  std::vector<ObjectPath> broken;
  const auto readers = readers_.find({to_lower(table.database), to_lower(table.name)});
  if (readers == readers_.end() || same_names(before, after)) return broken;
  const ColumnIndex had(before);
  const ColumnIndex has(after);
  const auto is_lost = [&](const Token& token) {
    const std::string name = token.kind == TokenKind::quoted_identifier ? identifier_value(token) : "";
    return had.find(name) != nullptr && has.find(name) == nullptr;
  };
  for (const ObjectPath& view : readers->second) {
    const std::vector<Token> tokens = tokens_of(queries_.at(view));
    if (selects_star(tokens) || std::ranges::any_of(tokens, is_lost)) broken.push_back(view);
  }
  return broken;
}

bool same_names(std::span<const Column> a, std::span<const Column> b) {
  return std::ranges::equal(a, b, {}, &Column::name, &Column::name);
}

Diagnostic broken_view_warning(const ObjectPath& view, const ObjectPath& table) {
  return {fmt::format("view {} rests on the columns that {} had, and may now fail", to_string(view), to_string(table)),
          "define the view again after this change"};
}

}  // namespace hivelink::detail

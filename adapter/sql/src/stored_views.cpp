#include "hivelink/detail/stored_views.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hivelink/detail/column_index.hpp"
#include "hivelink/detail/expression.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink::detail {
namespace {

bool selects_star(std::span<const Token> tokens) {
  const auto star_after = [](const Token& before, const Token& token) {
    return token.is("*") && (before.is("SELECT") || before.is("DISTINCT") || before.is(",") || before.is("."));
  };
  return std::ranges::adjacent_find(tokens, star_after) != tokens.end();
}

bool may_break(std::string_view query, std::span<const Column> before, std::span<const Column> after) {
  if (std::ranges::equal(before, after, {}, &Column::name, &Column::name)) return false;
  const ColumnIndex had(before);
  const ColumnIndex has(after);
  const auto is_lost = [&](const Token& token) {
    const std::string name = token.kind == TokenKind::quoted_identifier ? identifier_value(token) : "";
    return had.find(name) != nullptr && has.find(name) == nullptr;
  };
  const std::vector<Token> tokens = tokens_of(query);
  return selects_star(tokens) || std::ranges::any_of(tokens, is_lost);
}

/// A catalog in which one table has the given columns. Stored names are full ones.
class Supposing final : public NameResolver {
 public:
  Supposing(const Catalog& catalog, const ObjectPath& table, std::span<const Column> columns)
      : catalog_(catalog), table_(table), columns_(columns) {}

  std::optional<std::vector<std::string>> find_function(std::span<const std::string> name) override {
    return std::vector(name.begin(), name.end());
  }
  std::optional<FoundTable> find_table(std::span<const std::string> name) override {
    if (name.size() != 3) return std::nullopt;
    const ObjectPath path{catalog_.fold_name(name[1]), catalog_.fold_name(name[2])};
    return FoundTable{{name.begin(), name.end()},
                      path == table_ ? Table{.columns = {columns_.begin(), columns_.end()}} : catalog_.get_table(path)};
  }

 private:
  const Catalog& catalog_;
  const ObjectPath& table_;
  std::span<const Column> columns_;
};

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

std::optional<std::string> fault_of(const StoredQuery& query, NameResolver& names) {
  try {
    const Source text("", query.text);
    TokenCursor cursor(text);
    const std::size_t count = resolve_query(*parse_query(cursor), text, names).columns.size();
    if (count == query.columns) return std::nullopt;
    return fmt::format("it has {}, and its query now gives {}", counted(query.columns, "column"), count);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled || error.kind() == ErrorKind::connection) throw;
    return error.what();
  }
}

void StoredViews::read(const Catalog& catalog, const std::string& database) {
  if (!databases_.insert(database).second) return;
  const auto add = [&](const std::string& name, Table&& table) {
    if (!table.view) return;
    const ObjectPath view{database, name};
    for (const ObjectPath& input : paths_in(table.view->expanded)) readers_[input].insert(view);
    queries_.emplace(view, StoredQuery{std::move(table.view->expanded), table.columns.size()});
  };
  try {
    const std::vector<std::string> names = catalog.list_views(database);
    if (!names.empty()) catalog.get_tables(database, names, add, [](const std::string&, const Error&) {});
  } catch (const DatabaseNotFound&) {
    return;
  }
}

std::set<ObjectPath> StoredViews::readers_of(const ObjectPath& table) const {
  const auto found = readers_.find({to_lower(table.database), to_lower(table.name)});
  return found == readers_.end() ? std::set<ObjectPath>() : found->second;
}

std::set<ObjectPath> StoredViews::broken_by(const Catalog& catalog, const ObjectPath& table,
                                            std::span<const Column> before, std::span<const Column> after) const {
  Supposing earlier(catalog, table, before);
  Supposing later(catalog, table, after);
  std::set<ObjectPath> broken;
  for (const ObjectPath& view : readers_of(table)) {
    const StoredQuery& query = queries_.at(view);
    if (fault_of(query, later) && (!fault_of(query, earlier) || may_break(query.text, before, after)))
      broken.insert(view);
  }
  return broken;
}

bool same_shape(std::span<const Column> a, std::span<const Column> b) {
  return std::ranges::equal(a, b,
                            [](const Column& x, const Column& y) { return x.name == y.name && x.type == y.type; });
}

Diagnostic broken_view_warning(const ObjectPath& view, const ObjectPath& table) {
  return {fmt::format("view {} rests on {} as it was, and may now fail", to_string(view), to_string(table)),
          "define the view again after this change"};
}

}  // namespace hivelink::detail

#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/catalog.hpp"
#include "hivelink/detail/lexer.hpp"

// What stored views use, and what breaks them.
namespace hivelink::detail {

/// Of `database`.`name` at the start of `tokens`.
[[nodiscard]] std::optional<ObjectPath> path_at(std::span<const Token> tokens);

/// Every `a`.`b` in a stored query: among them are all the tables, views and functions that it uses.
[[nodiscard]] std::vector<ObjectPath> paths_in(std::string_view query);

struct StoredQuery {
  std::string text;
  std::size_t columns = 0;  ///< Of its view.
};

class NameResolver;

/// Why a view cannot be read, if so. Flink resolves the stored text anew each time, `*` included.
[[nodiscard]] std::optional<std::string> fault_of(const StoredQuery& query, NameResolver& names);

/// The views of some databases, by the tables that they read.
class StoredViews {
 public:
  /// Does nothing for a database that it has read.
  void read(const Catalog& catalog, const std::string& database);

  /// Those that cannot be read once the table has other columns. One that hivelink cannot resolve counts if it
  /// selects `*` or names a lost column.
  [[nodiscard]] std::set<ObjectPath> broken_by(const Catalog& catalog, const ObjectPath& table,
                                               std::span<const Column> before, std::span<const Column> after) const;
  [[nodiscard]] std::set<ObjectPath> readers_of(const ObjectPath& table) const;

 private:
  std::set<std::string> databases_;
  std::map<ObjectPath, StoredQuery> queries_;
  std::map<ObjectPath, std::set<ObjectPath>> readers_;
};

/// The same names and types.
[[nodiscard]] bool same_shape(std::span<const Column> a, std::span<const Column> b);
[[nodiscard]] Diagnostic broken_view_warning(const ObjectPath& view, const ObjectPath& table);

}  // namespace hivelink::detail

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

// What stored queries use. This goes by their tokens, since Flink and Hive make views that hivelink cannot parse.
namespace hivelink::detail {

/// Of `database`.`name` at the start of `tokens`.
[[nodiscard]] std::optional<ObjectPath> path_at(std::span<const Token> tokens);

/// Every `a`.`b` in a stored query: among them are all the tables, views and functions that it uses.
[[nodiscard]] std::vector<ObjectPath> paths_in(std::string_view query);

/// The views of some databases, by the tables that they read.
class StoredViews {
 public:
  /// Does nothing for a database that it has read.
  void read(const Catalog& catalog, const std::string& database);

  /// Those that select `*` from a table whose columns change, or name a column that it loses. Flink stores the `*`,
  /// and fails on a view once that stands for other columns.
  [[nodiscard]] std::vector<ObjectPath> broken_by(const ObjectPath& table, std::span<const Column> before,
                                                  std::span<const Column> after) const;

 private:
  std::set<std::string> databases_;
  std::map<ObjectPath, std::string> queries_;
  std::map<ObjectPath, std::set<ObjectPath>> readers_;
};

[[nodiscard]] bool same_names(std::span<const Column> a, std::span<const Column> b);
[[nodiscard]] Diagnostic broken_view_warning(const ObjectPath& view, const ObjectPath& table);

}  // namespace hivelink::detail

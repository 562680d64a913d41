#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax.hpp"

namespace hivelink::detail {
namespace expr {

struct SelectItem {
  Span span;
  /// Unset for `*`, or for `qualifier.*`.
  std::optional<Expression> value;
  std::vector<std::string> qualifier;
  std::string alias;
};

/// How a table joins those before it. A comma binds less tightly than any JOIN.
enum class Join : std::uint8_t { comma, cross, inner, left, right, full };

struct FromItem {
  Span span;
  std::vector<std::string> name;
  std::string alias;
  std::vector<std::string> column_aliases;
  Join join = Join::comma;
  bool natural = false;
  std::optional<Expression> on;
  std::vector<std::string> using_columns;
};

}  // namespace expr

struct Query {
  std::string_view quantifier;  ///< DISTINCT, ALL or nothing.
  std::vector<expr::SelectItem> select;
  std::vector<expr::FromItem> from;
  std::optional<Expression> where;
  /// Set and empty for GROUP BY ().
  std::optional<std::vector<Expression>> group_by;
  std::optional<Expression> having;
};

}  // namespace hivelink::detail

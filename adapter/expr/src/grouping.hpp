#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "from_clause.hpp"

namespace hivelink::detail::expr {

/// Checks that an aggregating query uses columns only through its GROUP BY keys and its aggregates.
class Grouping {
 public:
  Grouping(const FromClause& from, const Source& source) : from_(from), source_(source) {}

  void add_key(const Expression& key);
  /// @throws InvalidArgument
  void check(const Expression& tree);
  void check(const FromClause::Output& column, Span span);

 private:
  // Equal expressions get equal numbers, which makes the check linear.
  std::vector<std::size_t> number(const Expression& tree);
  std::size_t number(std::string description);
  [[noreturn]] void fail(std::span<const std::string> name, Span span) const;

  const FromClause& from_;
  const Source& source_;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::unordered_set<std::size_t> keys_;
};

}  // namespace hivelink::detail::expr

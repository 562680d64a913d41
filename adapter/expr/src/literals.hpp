#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hivelink/detail/token_cursor.hpp"
#include "syntax.hpp"

// Literals, checked and respelt as Flink stores them.
namespace hivelink::detail::expr {

/// Reads a number, string, truth value, NULL, date, time or timestamp, if one comes next.
[[nodiscard]] std::optional<Node> parse_literal(TokenCursor& in);

void negate_number(std::string& text);
/// Nothing if the number is out of range.
[[nodiscard]] std::optional<DataType> number_type(std::string_view text);

/// True for a string in a character set of its own, which Flink will not mix with other text.
[[nodiscard]] bool has_foreign_character_set(const Node& literal);

/// DAY(3) TO SECOND, and the like.
struct IntervalQualifier {
  IntervalUnit from = IntervalUnit::second;
  IntervalUnit to = IntervalUnit::second;
  int precision = 2;
  int fraction = 6;
  std::string text;

  /// Flink has two interval types in expressions: months, and milliseconds.
  [[nodiscard]] DataType type() const;
};

[[nodiscard]] bool at_interval_qualifier(const TokenCursor& in);
[[nodiscard]] IntervalQualifier parse_interval_qualifier(TokenCursor& in);
/// Reads what follows INTERVAL and its `sign`.
[[nodiscard]] Node parse_interval_literal(TokenCursor& in, std::string_view sign);

}  // namespace hivelink::detail::expr

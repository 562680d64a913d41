#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/detail/keyword.hpp"
#include "hivelink/source.hpp"

namespace hivelink::detail {

enum class TokenKind : std::uint8_t {
  word,               ///< A keyword or an unquoted name.
  quoted_identifier,  ///< `name`
  string,             ///< '...', U&'...', N'...', _UTF16'...'; in Hive's dialect also "..."
  binary_string,      ///< X'0A'
  number,             ///< 1, 1.5, .5, 1e3; no sign
  symbol,             ///< One punctuation character, or one of <= >= <> != || => -> ..
  invalid,            ///< A stray character, or an unclosed quote or comment with the rest of the text.
  end,                ///< A semicolon, or (with empty text) the end of the source.
};

struct Token {
  /// The key of quoted text that is known to stand for just what is between its quotes. No keyword has it.
  static constexpr TextKey without_escapes = ~TextKey{0};

  TokenKind kind = TokenKind::end;
  std::string_view text;  ///< As written, quotes included.
  std::size_t offset = 0;
  TextKey key = 0;  ///< Of a word, number or symbol.

  [[nodiscard, gnu::always_inline]] bool is(const Keyword& keyword) const { return keyword.matches(text, key); }
  /// True for a word, reserved or not, and for a name in backticks.
  [[nodiscard]] bool is_name() const { return kind == TokenKind::word || kind == TokenKind::quoted_identifier; }
  [[nodiscard]] std::string_view inside_quotes() const { return {text.data() + 1, text.size() - 2}; }
  [[nodiscard]] Span span() const { return {offset, text.size()}; }
};

/// The first token at or after `offset`. Skips spaces and comments: `--`, `//`, `/* */`, and lines starting with `#`.
/// Never throws: what is not SQL becomes an `invalid` token, so that a parser can report it and go on.
[[nodiscard]] Token lex(std::string_view text, std::size_t offset, Dialect dialect);

/// All that `lex` gives for a text of Flink's.
[[nodiscard]] std::vector<Token> tokens_of(std::string_view text);

/// Puts what `lex` gives from `offset` on, up to and including an `end` token, at the front of `tokens`, which only
/// grows. Returns how many there are, or 0 if more than `most` come before the end.
[[nodiscard]] std::size_t lex_statement(const Source& source, std::size_t offset, Dialect dialect, std::size_t most,
                                        std::vector<Token>& tokens);

/// The name that a word or quoted identifier stands for.
[[nodiscard]] std::string identifier_value(const Token& token);

/// The text that a string token stands for.
/// @throws SyntaxError for a bad Unicode escape.
[[nodiscard]] std::string string_value(const Token& token, const Source& source, Dialect dialect);

/// True if Flink needs backticks around this word to take it as a name.
[[nodiscard]] bool is_reserved_word(const Token& word);

}  // namespace hivelink::detail

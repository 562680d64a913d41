#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/detail/lexer.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink::detail {

/// What every parser here reads from: the tokens of one statement at a time. It never moves past a statement's end.
class TokenCursor {
 public:
  /// Starts at the source's first statement. The source must outlive the cursor.
  explicit TokenCursor(const Source& source, Dialect dialect = Dialect::flink);

  /// Moves to the next statement, however much of this one was read. False at the end of the source.
  bool next_statement(Dialect dialect);

  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] Dialect dialect() const { return dialect_; }

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
  }
  const Token& next() {
    const Token& token = tokens_[position_];
    if (token.kind != TokenKind::end) ++position_;
    return token;
  }
  /// The last token taken, or the first one.
  [[nodiscard]] const Token& previous() const { return tokens_[std::max<std::size_t>(position_, 1) - 1]; }
  [[nodiscard]] bool at_end() const { return peek().kind == TokenKind::end; }

  /// True at that keyword, in any case, or at that symbol.
  [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const { return iequals(peek(ahead).text, text); }
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    ++position_;
    return true;
  }
  /// Takes all of the tokens or none.
  bool accept_all(std::initializer_list<std::string_view> texts);
  void expect(std::string_view text) {
    if (!accept(text)) fail_expected_token(text);
  }
  void expect_all(std::initializer_list<std::string_view> texts);
  void expect_end() const;

  /// True at a quoted name, or at a word that the dialect does not reserve.
  [[nodiscard]] bool at_identifier(std::size_t ahead = 0) const;
  /// In these, `what` completes "expected ...", as in "a column name".
  std::string identifier(std::string_view what);
  std::string string_literal(std::string_view what);
  std::int64_t integer(std::string_view what);

  /// The rest of the statement as plain text, in which quotes mean nothing: the value of an unquoted SET.
  std::string_view take_raw_rest();

  [[nodiscard]] std::size_t mark() const { return position_; }
  void rewind(std::size_t mark) { position_ = mark; }
  /// From `first` to the last token taken.
  [[nodiscard]] Span span_from(const Token& first) const;
  [[nodiscard]] Span statement_span() const;

  /// Throws a SyntaxError "expected `what`, found ..." at the next token.
  [[noreturn]] void fail_expected(std::string_view what, std::string hint = {}) const;
  template <typename Exception = SyntaxError>
  [[noreturn]] void fail(Span span, std::string message, std::string hint = {}) const {
    throw Exception(std::move(message), std::move(hint), source_->locate(span));
  }

  /// One level of recursion. Its constructor throws LimitExceeded past limits::nesting.
  class Nested {
   public:
    explicit Nested(TokenCursor& cursor);
    ~Nested() { --cursor_.depth_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    TokenCursor& cursor_;
  };

 private:
  void load(std::size_t offset);
  [[noreturn]] void fail_expected_token(std::string_view text) const;

  const Source* source_;
  Dialect dialect_;
  std::vector<Token> tokens_;  // Ends with the one `end` token.
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace hivelink::detail

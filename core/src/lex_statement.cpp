// The lexer's fast lane. It takes the plainest forms of the commonest tokens, which are nearly all of a script, and
// leaves any other to `lex`. It needs no test for the end of the text, since the NULs after it stop every loop.
#include <array>
#include <bit>
#include <cstring>

#include "hivelink/detail/lexer.hpp"

namespace hivelink::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "keys are read from the lowest byte up");

// The last three are the bytes of a plain word.
enum class Start : std::uint8_t { other, space, quote, punctuation, sign, underscore, digit, letter };

constexpr auto starts = [] {
  std::array<Start, 256> table{};
  const auto set = [&](std::string_view bytes, Start start) {
    for (const char c : bytes) table[c] = start;
  };
  for (char c = 'A'; c <= 'Z'; ++c) table[c] = table[ascii_lower(c)] = Start::letter;
  set(" \t\n", Start::space);
  set("_", Start::underscore);
  set("0123456789", Start::digit);
  set("'`", Start::quote);
  set(",()*+", Start::punctuation);
  set("=<>-", Start::sign);
  return table;
}();

Start start_of(char c) { return starts[static_cast<unsigned char>(c)]; }

// As key_of, for letters, digits and underscores: of those, only lower case has the bits 0x40 and 0x20.
TextKey word_key(const char* begin, const char* end) {
  TextKey key = 0;
  std::memcpy(&key, begin, sizeof key);
  if (end - begin < 8) key &= (TextKey{1} << (8 * (end - begin))) - 1;
  return key & ~((key & 0x4040404040404040) >> 1);
}

}  // namespace

std::size_t lex_statement(const Source& source, std::size_t offset, Dialect dialect, std::size_t most,
                          std::vector<Token>& tokens) {
  const char* const text = source.text().data();
  // The vector keeps its size from statement to statement, so that tokens are simply stored.
  Token* next = tokens.data();
  Token* limit = next + tokens.size();
  for (const char* at = text + offset;;) {
    if (next == limit) [[unlikely]] {
      const std::size_t count = tokens.size();
      if (count > most) return 0;
      tokens.resize(std::min((count * 4) + 8, most + 1));
      next = tokens.data() + count;
      limit = tokens.data() + tokens.size();
    }
    Start start = start_of(*at);
    while (start == Start::space) start = start_of(*++at);
    const char* end = at + 1;
    const auto take = [&](TokenKind kind, TextKey key) {
      *next++ = {kind, {at, end}, static_cast<std::size_t>(at - text), key};
      at = end;
    };
    if (start == Start::letter) {
      while (start_of(*end) >= Start::underscore) ++end;
      // Else it may go on, or be the prefix of a string.
      if (static_cast<signed char>(*end) > '\'' || *end == ' ' || *end == '\n') {
        take(TokenKind::word, word_key(at, end));
        continue;
      }
    } else if (start == Start::punctuation || (start == Start::sign && start_of(*end) != Start::sign)) {
      take(TokenKind::symbol, static_cast<unsigned char>(*at));
      continue;
    } else if (start == Start::digit) {
      while (is_digit(*end)) ++end;
      if (start_of(*end) == Start::punctuation || *end == ' ') {
        take(TokenKind::number, word_key(at, end));
        continue;
      }
    } else if (start == Start::quote) {
      while (*end != *at && *end != '\\' && *end != '\0') ++end;
      if (end[0] == *at && end[1] != *at) {
        ++end;
        take(*at == '`' ? TokenKind::quoted_identifier : TokenKind::string, Token::without_escapes);
        continue;
      }
    }
    const Token& token = *next++ = lex(source.text(), at - text, dialect);
    if (token.kind == TokenKind::end) return next - tokens.data();
    at = token.text.data() + token.text.size();
  }
}

}  // namespace hivelink::detail

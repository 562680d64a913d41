#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hivelink/detail/text.hpp"

namespace hivelink::detail {

/// The first eight bytes of a text, in upper case, from the lowest bits up. It tells shorter texts apart, and most
/// longer ones.
using TextKey = std::uint64_t;

constexpr TextKey key_of(std::string_view text) {
  TextKey key = 0;
  for (std::size_t i = 0; i < text.size() && i < sizeof key; ++i) {
    key |= TextKey{static_cast<unsigned char>(ascii_upper(text[i]))} << (8 * i);
  }
  return key;
}

/// A keyword or symbol that a parser looks for. Parsers try many at each token, so a try compares one number.
struct Keyword {
  template <std::size_t Size>
  consteval Keyword(const char (&literal)[Size]) : Keyword(std::string_view(literal, Size - 1)) {
    if (text.find_first_of("'\"`") != std::string_view::npos) throw "quoted tokens have no key, and would never match";
  }
  constexpr Keyword(std::string_view spelling) : text(spelling), key(key_of(spelling)) {}

  /// `other_key` is the key of `other`.
  [[nodiscard, gnu::always_inline]] constexpr bool matches(std::string_view other, TextKey other_key) const {
    constexpr std::size_t keyed = sizeof(TextKey);
    if (key != other_key) [[likely]]
      return false;
    return text.size() < keyed || (other.size() == text.size() && iequals(other.substr(keyed), text.substr(keyed)));
  }

  std::string_view text;
  TextKey key;
};

}  // namespace hivelink::detail

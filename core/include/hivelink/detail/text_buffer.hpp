#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace hivelink::detail {

template <std::size_t Piece>
[[gnu::always_inline]] inline void copy_both_ends(char* to, std::string_view text) {
  std::memcpy(to, text.data(), Piece);
  std::memcpy(to + text.size() - Piece, text.data() + text.size() - Piece, Piece);
}

/// As memcpy, but with no call for the short texts that most are. Returns the end of the copy.
[[gnu::always_inline]] inline char* copy_text(char* to, std::string_view text) {
  const std::size_t size = text.size();
  if (size > 32) {
    std::memcpy(to, text.data(), size);
  } else if (size >= 16) {
    copy_both_ends<16>(to, text);
  } else if (size >= 8) {
    copy_both_ends<8>(to, text);
  } else if (size >= 4) {
    copy_both_ends<4>(to, text);
  } else if (size > 0) {
    copy_both_ends<1>(to, text);
    to[size / 2] = text[size / 2];
  }
  return to + size;
}

/// Gathers many small pieces of text. Unlike std::string's, its appends are inlined, and it starts on the stack.
class TextBuffer {
 public:
  // A defaulted one would let `TextBuffer{}` clear the whole array.
  TextBuffer() {}
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;

  [[gnu::always_inline]] TextBuffer& append(std::string_view text) {
    copy_text(extend(text.size()), text);
    return *this;
  }
  [[gnu::always_inline]] TextBuffer& operator+=(std::string_view text) { return append(text); }
  [[gnu::always_inline]] TextBuffer& operator+=(char c) {
    *extend(1) = c;
    return *this;
  }
  TextBuffer& append_number(int number) {
    constexpr std::size_t longest = 11;
    char* const digits = extend(longest);
    end_ = std::to_chars(digits, digits + longest, number).ptr;
    return *this;
  }
  /// Between two `quote`s, with each one inside doubled.
  TextBuffer& append_quoted(std::string_view text, char quote);

  /// Adds `count` bytes for the caller to fill.
  [[gnu::always_inline]] char* extend(std::size_t count) {
    if (count > static_cast<std::size_t>(limit_ - end_)) [[unlikely]]
      grow(count);
    end_ += count;
    return end_ - count;
  }
  void pop_back() { --end_; }
  void clear() { end_ = begin_; }

  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] std::string_view view() const { return {begin_, size()}; }
  [[nodiscard]] std::string str() const { return std::string(view()); }

 private:
  void grow(std::size_t count);

  std::array<char, 2048> first_block_;
  std::vector<char> later_block_;
  char* begin_ = first_block_.data();
  char* end_ = begin_;
  char* limit_ = begin_ + first_block_.size();
};

}  // namespace hivelink::detail

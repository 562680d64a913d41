#include "hivelink/detail/text_buffer.hpp"

#include <algorithm>

namespace hivelink::detail {

TextBuffer& TextBuffer::append_quoted(std::string_view text, char quote) {
  char* at = extend((text.size() * 2) + 2);
  *at++ = quote;
  for (const char c : text) {
    *at++ = c;
    if (c == quote) *at++ = c;
  }
  *at++ = quote;
  end_ = at;
  return *this;
}

void TextBuffer::grow(std::size_t count) {
  const std::size_t used = size();
  std::vector<char> larger(used + std::max(used, count));
  std::copy_n(begin_, used, larger.data());
  later_block_ = std::move(larger);
  begin_ = later_block_.data();
  end_ = begin_ + used;
  limit_ = begin_ + later_block_.size();
}

}  // namespace hivelink::detail

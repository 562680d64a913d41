#include "hivelink/detail/text_buffer.hpp"

#include <algorithm>

namespace hivelink::detail {

TextBuffer& TextBuffer::append_quoted(std::string_view text, char quote) {
  *this += quote;
  for (std::size_t at = text.find(quote); at != std::string_view::npos; at = text.find(quote)) {
    append(text.substr(0, at + 1)) += quote;
    text.remove_prefix(at + 1);
  }
  return append(text) += quote;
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

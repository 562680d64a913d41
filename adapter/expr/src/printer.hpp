#pragma once

#include <span>
#include <string>

#include "call.hpp"
#include "hivelink/detail/text_buffer.hpp"
#include "syntax.hpp"

namespace hivelink::detail::expr {

enum class Style : std::uint8_t {
  /// A computed column or watermark, after Flink has rewritten it.
  stored,
  /// The two texts of a view.
  original,
  expanded,
};

/// Appends an expression as Flink writes it, in parentheses if it binds less tightly than what is `around` it.
/// @throws LimitExceeded if the text would be far longer or deeper than its source.
void print(TextBuffer& out, const Expression& tree, std::span<const Resolved> resolved, Style style,
           const Source& source, Binding around = binding::loosest);

/// `a`.`b`.`c`
void append_path(TextBuffer& out, Path path);
[[nodiscard]] std::string quote_path(Path path);

}  // namespace hivelink::detail::expr

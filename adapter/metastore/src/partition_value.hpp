#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "hivelink/data_type.hpp"

namespace hivelink::detail {

/// Orders as the values of one SQL type do.
using ComparableValue = std::variant<std::string, double>;

/// Nothing if `text` does not spell a value of that kind. Whole numbers compare with decimals.
[[nodiscard]] std::optional<ComparableValue> comparable_value(std::string_view text, TypeKind kind);

/// Whether a DECIMAL of this size holds all digits of the number.
[[nodiscard]] bool has_room(std::string_view number, int precision, int scale);

[[nodiscard]] constexpr bool is_integer(TypeKind kind) {
  return kind == TypeKind::tinyint || kind == TypeKind::smallint || kind == TypeKind::integer ||
         kind == TypeKind::bigint;
}

/// True if a server takes this text literally in a filter and in a name pattern, or at least matches it with itself.
[[nodiscard]] bool is_plain_value(std::string_view text);

}  // namespace hivelink::detail

#pragma once

#include <optional>
#include <string>

#include "hivelink/data_type.hpp"
#include "hivelink/detail/token_cursor.hpp"

// The type after AS in a CAST. Unlike a column's type, Flink stores it close to how it was written.
namespace hivelink::detail::expr {

struct CastType {
  std::string text;
  DataType type;
};

[[nodiscard]] CastType parse_cast_type(TokenCursor& in);

/// How Flink writes the type in a cast that it adds itself; nothing for a type that it cannot write.
[[nodiscard]] std::optional<std::string> implicit_cast_text(const DataType& type);

}  // namespace hivelink::detail::expr

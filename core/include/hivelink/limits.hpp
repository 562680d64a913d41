#pragma once

#include <cstddef>

/// Input past one of these is refused with LimitExceeded.
namespace hivelink::limits {

inline constexpr std::size_t source_bytes = std::size_t{256} << 20;
inline constexpr std::size_t statement_tokens = 4'000'000;
/// Of one table, and fields of one ROW or struct.
inline constexpr std::size_t columns = 32'767;
/// Of types, and of expressions.
inline constexpr std::size_t nesting = 200;

}  // namespace hivelink::limits

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hivelink/data_type.hpp"

namespace hivelink::arrow_format {

inline constexpr std::string_view comment_key = "comment";
/// Holds the Flink type of a field whose format would read back as another.
inline constexpr std::string_view type_key = "hivelink:type";
/// Its value on a map that stands for a multiset.
inline constexpr std::string_view multiset_mark = "MULTISET";

/// The format string of a type without children, if Arrow has one that holds its values.
[[nodiscard]] std::optional<std::string> of_scalar(const DataType& type);

/// The narrowest Flink type that holds every value of a format without children, if there is one.
[[nodiscard]] std::optional<DataType> to_scalar(std::string_view format);

}  // namespace hivelink::arrow_format

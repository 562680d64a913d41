#pragma once

#include <string_view>

#include "hivelink/data_type.hpp"
#include "hivelink/error.hpp"
#include "hivelink/hive_type.hpp"

namespace hivelink {

/// Whether a type that Hive lacks may become the nearest one that holds all of its values.
enum class Widen { no, yes };

/// `column` starts the path in messages and may be empty. `warn` hears of each widening, and of each NOT NULL or
/// comment inside a nested type, which Hive cannot keep. The type's own nullability is the caller's to store.
/// @throws UnsupportedType naming the path inside the column, the limit and the fix.
[[nodiscard]] HiveType to_hive(const DataType& type, std::string_view column = {}, Widen widen = Widen::no,
                               const WarningHandler& warn = {});

/// @throws UnsupportedType for uniontype and the other types that Flink does not read from Hive.
[[nodiscard]] DataType to_flink(const HiveType& type, std::string_view column = {});

}  // namespace hivelink

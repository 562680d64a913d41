#pragma once

namespace hivelink {

inline constexpr int hive_char_limit = 255;
inline constexpr int hive_varchar_limit = 65535;

}  // namespace hivelink

#pragma once

#include <array>
#include <string_view>

#include "hivelink/data_type.hpp"

namespace hivelink {

/// In the order of IntervalUnit.
inline constexpr std::array<std::string_view, 6> interval_unit_names = {"YEAR", "MONTH",  "DAY",
                                                                        "HOUR", "MINUTE", "SECOND"};

constexpr std::string_view name_of(IntervalUnit unit) { return interval_unit_names[static_cast<std::size_t>(unit)]; }

}  // namespace hivelink

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace hivelink::conf {

inline constexpr int max_substitutions = 20;

/// Gives a key's value as written. It is asked about every reference, environment variables included.
using RawLookup = std::function<std::optional<std::string>(std::string_view key)>;

/// Fills in `${...}` as Hadoop does: innermost first, and up to the first unknown name.
/// Returns nothing if that takes max_substitutions replacements.
[[nodiscard]] std::optional<std::string> substitute(const std::string& text, const RawLookup& lookup);

}  // namespace hivelink::conf

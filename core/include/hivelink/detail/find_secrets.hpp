#pragma once

#include <string_view>
#include <vector>

#include "hivelink/error.hpp"

namespace hivelink::detail {

/// True if a value under this key is a secret.
[[nodiscard]] bool names_secret(std::string_view key);

/// A line that is shown with an error may have any typo. To allow for that elsewhere would mask `IN ('token', 'key')`.
enum class Typos { usual, any };

/// Where free text or SQL holds secrets. In order, and not overlapping.
[[nodiscard]] std::vector<Span> find_secrets(std::string_view text, Typos typos = Typos::usual);

}  // namespace hivelink::detail

#pragma once

#include <string>
#include <string_view>

#include "hivelink/error.hpp"

namespace hivelink {

inline constexpr std::string_view secret_mask = "******";

enum class Secrets { mask, show };

/// True if the key names a password, token or key, or the value holds one (a JAAS line, a URL with credentials).
[[nodiscard]] bool is_secret(std::string_view key, std::string_view value);

/// The value as it may be shown: the mask for a secret key, otherwise `mask_text(value)`.
[[nodiscard]] std::string mask_value(std::string_view key, std::string_view value);

/// Free text with the credentials in its URLs and `password=...` pairs masked.
[[nodiscard]] std::string mask_text(std::string_view text);

/// The same for a diagnostic's message, hint and source line.
[[nodiscard]] Diagnostic masked(Diagnostic diagnostic);

}  // namespace hivelink

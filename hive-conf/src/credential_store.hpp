#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hivelink::conf {

/// One secret of a JCEKS file that `hadoop credential create` wrote.
/// @throws ConfigError if the file is damaged or the password is wrong.
[[nodiscard]] std::optional<std::string> read_credential(const std::filesystem::path& store, std::string_view password,
                                                         std::string_view alias);

}  // namespace hivelink::conf

#pragma once

#include <optional>
#include <string>

namespace hivelink::detail {

/// An environment variable, trimmed; nothing if it is unset or blank.
[[nodiscard]] std::optional<std::string> environment_variable(const char* name);

struct OsAccount {
  std::string name;  ///< The numeric id if it has no name, as in many containers.
  std::string home;
};
[[nodiscard]] OsAccount os_account();

}  // namespace hivelink::detail

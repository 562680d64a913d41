#include "hivelink/detail/environment.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "hivelink/detail/text.hpp"

namespace hivelink::detail {

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || trim(value).empty()) return std::nullopt;
  return std::string(trim(value));
}

OsAccount os_account() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> buffer{};
  getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &found);
  if (found == nullptr) return {std::to_string(geteuid()), environment_variable("HOME").value_or("")};
  return {entry.pw_name, entry.pw_dir};
}

}  // namespace hivelink::detail

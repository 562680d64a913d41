#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace hivelink::conf {

struct Property {
  std::string name;
  std::optional<std::string> value;
  bool final = false;
  std::string file;
  std::size_t line = 0;
};

/// Hands over each property of a Hadoop XML file and of the files that it includes, in order.
/// @throws ConfigError, LimitExceeded
void read_site_xml(const std::filesystem::path& file, const std::function<void(Property)>& receive);

/// The path that a plain path or a `file:` URL names; nothing for any other URL.
[[nodiscard]] std::optional<std::filesystem::path> local_path(std::string_view text);

}  // namespace hivelink::conf

#pragma once

#include <string>
#include <vector>

namespace hivelink::detail {

[[nodiscard]] std::vector<std::string> keys_of(const auto& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

}  // namespace hivelink::detail

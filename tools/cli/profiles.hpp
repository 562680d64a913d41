#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace hivelink::cli {

/// A section of profiles.ini. Its paths are made absolute.
struct Profile {
  std::optional<std::string> metastore;
  std::optional<std::string> hive_conf_dir;
  std::optional<std::string> hadoop_conf_dir;
  std::optional<std::string> user;
  std::optional<std::string> catalog_name;
};

inline constexpr std::string_view embedded_scheme = "sqlite:";

/// @throws ConfigError, IoError
[[nodiscard]] Profile read_profile(const std::string& name);

/// hivelink's folder below the XDG `variable`, or below `home_default` in the home folder.
[[nodiscard]] std::filesystem::path user_folder(const char* variable, const char* home_default);

}  // namespace hivelink::cli

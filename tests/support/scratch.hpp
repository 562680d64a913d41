#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hivelink::test {

/// `prefix`, an underscore and random digits: a database name that no other test on a shared server has.
[[nodiscard]] std::string unique_name(std::string_view prefix = "test");

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// A folder that is removed with its contents.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Makes any missing parents, and returns the file's full path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable, or unsets it for nullopt, until the object ends.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ~ScopedVariable();
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  std::string name_;
  std::optional<std::string> before_;
};

}  // namespace hivelink::test

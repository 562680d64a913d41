#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

/// The binary files of Java and Hadoop: key stores and token files.
namespace hivelink::detail {

/// A whole settings, key or token file. `what` names it in errors, as in "the trust store".
/// @throws ConfigError, LimitExceeded
[[nodiscard]] std::string read_config_file(const std::filesystem::path& path, std::string_view what);

/// Reads big-endian data. Every method throws ConfigError("`what` is damaged") rather than pass the end.
class ByteReader {
 public:
  ByteReader(std::string_view data, std::string what) : data_(data), what_(std::move(what)) {}

  [[nodiscard]] bool at_end() const { return data_.empty(); }
  std::string_view bytes(std::uint64_t count);
  std::uint64_t number(std::size_t width);
  /// Bytes that follow their count, itself `width` bytes wide.
  std::string_view counted(std::size_t width) { return bytes(number(width)); }
  [[noreturn]] void fail() const;

 private:
  std::string_view data_;
  std::string what_;
};

/// Checks the SHA-1 trailer of a JKS or JCEKS file, which covers the password and the content.
[[nodiscard]] bool key_store_password_matches(std::string_view file, std::string_view password);

}  // namespace hivelink::detail

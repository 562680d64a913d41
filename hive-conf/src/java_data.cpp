#include "hivelink/detail/java_data.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"

namespace hivelink::detail {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{16} << 20;

std::string utf16_big_endian(std::string_view text) {
  std::string out;
  const auto append = [&](char32_t unit) { out += {static_cast<char>(unit >> 8), static_cast<char>(unit)}; };
  for (auto next = first_code_point(text); next.bytes != 0; next = first_code_point(text)) {
    if (next.value > 0xFFFF) append(0xD7C0 + (next.value >> 10));
    append(next.value > 0xFFFF ? 0xDC00 + (next.value & 0x3FF) : next.value);
    text.remove_prefix(next.bytes);
  }
  return out;
}

}  // namespace

std::string read_config_file(const std::filesystem::path& path, std::string_view what) {
  const auto failure = [&] {
    return ConfigError(
        fmt::format("cannot read {} {}: {}", what, path.string(), std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw failure();
  std::string content;
  std::array<char, 16384> block{};
  while (const auto count = std::fread(block.data(), 1, block.size(), file.get())) {
    content.append(block.data(), count);
    if (content.size() > max_file_bytes) {
      throw LimitExceeded(fmt::format("{} {} is larger than {} MiB", what, path.string(), max_file_bytes >> 20));
    }
  }
  if (std::ferror(file.get()) != 0) throw failure();
  return content;
}

std::string_view ByteReader::bytes(std::uint64_t count) {
  if (count > data_.size()) fail();
  const auto taken = data_.substr(0, count);
  data_.remove_prefix(count);
  return taken;
}

std::uint64_t ByteReader::number(std::size_t width) {
  std::uint64_t value = 0;
  for (const char byte : bytes(width)) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

void ByteReader::fail() const { throw ConfigError(what_ + " is damaged, or is not in the expected format"); }

bool key_store_password_matches(std::string_view file, std::string_view password) {
  if (file.size() < SHA_DIGEST_LENGTH) return false;
  const auto content = file.substr(0, file.size() - SHA_DIGEST_LENGTH);
  // The phrase is part of the format.
  const auto covered = utf16_big_endian(password).append("Mighty Aphrodite").append(content);
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const unsigned char*>(covered.data()), covered.size(),
       reinterpret_cast<unsigned char*>(digest.data()));
  return file.ends_with(digest);
}

}  // namespace hivelink::detail

#include "transport/tokens.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <boost/property_tree/json_parser.hpp>
#include <sstream>
#include <vector>

#include "hivelink/detail/java_data.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"
#include "transport/c_api.hpp"

namespace hivelink::thrift {
namespace {

using detail::ByteReader;

/// Empty if the text is not Base64.
std::string from_url_base64(std::string_view text) {
  std::string padded(text.substr(0, text.find('=')));
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  const std::size_t length = padded.size() * 3 / 4;
  padded.resize((padded.size() + 3) / 4 * 4, '=');
  std::string bytes(padded.size(), '\0');
  const int status = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), unsigned_bytes(padded),
                                     static_cast<int>(padded.size()));
  bytes.resize(status < 0 ? 0 : length);
  return bytes;
}

/// Hadoop's variable-length integer, as far as it can be a length: up to 127 in one byte, else a width and then digits.
std::uint64_t hadoop_number(ByteReader& in) {
  const auto first = in.number(1);
  if (first < 0x80) return first;
  if (first < 0x88 || first > 0x8F) in.fail();
  return in.number(0x90 - first);
}

std::string hadoop_bytes(ByteReader& in) { return std::string(in.bytes(hadoop_number(in))); }

DelegationToken writable_token(ByteReader& in) {
  return {hadoop_bytes(in), hadoop_bytes(in), hadoop_bytes(in), hadoop_bytes(in)};
}

std::uint64_t protobuf_number(ByteReader& in) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = in.number(1);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  in.fail();
}

/// The values of one field of a message whose fields all have a length.
std::vector<std::string_view> protobuf_fields(std::string_view message, std::uint64_t field, const std::string& what) {
  std::vector<std::string_view> values;
  for (ByteReader in(message, what); !in.at_end();) {
    const auto tag = protobuf_number(in);
    if (tag % 8 != 2) in.fail();
    const auto value = in.bytes(protobuf_number(in));
    if (tag / 8 == field) values.push_back(value);
  }
  return values;
}

DelegationToken protobuf_token(std::string_view message, const std::string& what) {
  const auto field = [&](std::uint64_t number) {
    const auto values = protobuf_fields(message, number, what);
    return values.empty() ? std::string() : std::string(values.back());
  };
  return {field(1), field(2), field(3), field(4)};
}

std::vector<DelegationToken> read_token_file(const std::string& path) {
  enum Format { writable, protobuf };
  const auto file = detail::read_config_file(path, "the token file");
  const auto what = "the token file " + path;
  ByteReader in(file, what);
  if (in.bytes(4) != "HDTS") in.fail();
  std::vector<DelegationToken> tokens;
  switch (in.number(1)) {
    case writable:
      for (auto count = hadoop_number(in); count > 0; --count) {
        hadoop_bytes(in);  // The alias.
        tokens.push_back(writable_token(in));
      }
      break;
    case protobuf:
      for (const auto entry : protobuf_fields(in.bytes(protobuf_number(in)), 1, what)) {
        for (const auto token : protobuf_fields(entry, 2, what)) tokens.push_back(protobuf_token(token, what));
      }
      break;
    default: in.fail();
  }
  return tokens;
}

}  // namespace

DelegationToken decode_token(std::string_view text) {
  const auto bytes = from_url_base64(text);
  ByteReader in(bytes, "the server's delegation token");
  return writable_token(in);
}

std::optional<DelegationToken> find_token(std::span<const std::string> files, std::string_view signature) {
  for (const auto& file : files) {
    for (auto& token : read_token_file(file)) {
      if (token.kind == "HIVE_DELEGATION_TOKEN" && token.service == signature) return std::move(token);
    }
  }
  return std::nullopt;
}

std::string owner_of(const DelegationToken& token) {
  ByteReader in(token.identifier, "the delegation token");
  in.bytes(1);  // The version.
  const auto owner = hadoop_bytes(in);
  return owner.substr(0, owner.find_first_of("/@"));
}

std::optional<std::string> subject_of(std::string_view bearer_token) {
  const auto parts = detail::split(bearer_token, '.');
  if (parts.size() != 3) return std::nullopt;
  try {
    std::istringstream json(from_url_base64(parts[1]));
    boost::property_tree::ptree claims;
    boost::property_tree::read_json(json, claims);
    return claims.get<std::string>("sub");
  } catch (const boost::property_tree::ptree_error&) {
    return std::nullopt;
  }
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), unsigned_bytes(bytes), static_cast<int>(bytes.size()));
  return text;
}

}  // namespace hivelink::thrift

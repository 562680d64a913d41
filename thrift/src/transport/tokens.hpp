#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

/// Hadoop's delegation tokens and bearer tokens. Errors are ConfigError, and never quote a token.
namespace hivelink::thrift {

struct DelegationToken {
  std::string identifier;
  std::string password;
  std::string kind;
  std::string service;
};

/// From the text that a metastore hands out.
[[nodiscard]] DelegationToken decode_token(std::string_view text);
/// The metastore token for `signature` in Hadoop token files of either format.
[[nodiscard]] std::optional<DelegationToken> find_token(std::span<const std::string> files, std::string_view signature);
/// The short name of the user whom the token stands for.
[[nodiscard]] std::string owner_of(const DelegationToken& token);

/// The `sub` claim of a JWT, unverified; nothing if the token is of another kind.
[[nodiscard]] std::optional<std::string> subject_of(std::string_view bearer_token);

[[nodiscard]] std::string to_base64(std::string_view bytes);

}  // namespace hivelink::thrift

#pragma once

#include <memory>
#include <string>

#include "hivelink/client_settings.hpp"
#include "transport/channel.hpp"

namespace hivelink::thrift {

/// @throws ConfigError if a path, header, user or token cannot go into a request as it is.
void check_http_settings(const ClientSettings& settings);

/// Hive 4's HTTP mode: each message is one POST, which names `settings.user` or carries the bearer token.
[[nodiscard]] std::unique_ptr<Channel> over_http(std::unique_ptr<Channel> inner, const Endpoint& endpoint,
                                                 const ClientSettings& settings);

}  // namespace hivelink::thrift

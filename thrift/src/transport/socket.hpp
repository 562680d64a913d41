#pragma once

#include <memory>

#include "hivelink/client_settings.hpp"
#include "transport/channel.hpp"

namespace hivelink::thrift {

/// A TCP connection. The limits cover name resolution too.
/// @throws ChannelError, Cancelled
[[nodiscard]] std::unique_ptr<Channel> open_socket(const Endpoint& endpoint, const CallLimits& limits);

}  // namespace hivelink::thrift

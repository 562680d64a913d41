#pragma once

#include <memory>
#include <string>

#include "hivelink/client_settings.hpp"
#include "transport/channel.hpp"

struct ssl_ctx_st;

namespace hivelink::thrift {

/// TLS 1.2 or later, to servers that the trust store vouches for. Thread-safe.
class TlsClient {
 public:
  /// @throws ConfigError
  explicit TlsClient(const ClientSettings& settings);

  /// Returns once the peer has proved to be `host`.
  /// @throws AuthenticationError, ChannelError, Cancelled
  [[nodiscard]] std::unique_ptr<Channel> secure(std::unique_ptr<Channel> inner, const std::string& host,
                                                const CallLimits& limits) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace hivelink::thrift

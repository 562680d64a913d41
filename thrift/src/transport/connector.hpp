#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hivelink/client_settings.hpp"
#include "transport/channel.hpp"

namespace hivelink::thrift {

/// Opens channels in the way that the settings ask for. Thread-safe.
class Connector {
 public:
  /// Connects to nothing yet.
  /// @throws ConfigError
  explicit Connector(ClientSettings settings);

  /// The metastores to try; never none.
  [[nodiscard]] std::vector<Endpoint> endpoints(const CallLimits& limits);
  /// A channel that is ready for Thrift calls.
  /// @throws ChannelError, AuthenticationError, Cancelled
  [[nodiscard]] std::unique_ptr<Channel> open(const Endpoint& endpoint, const CallLimits& limits);
  /// The short name of whom calls act as, and so the owner of new objects.
  [[nodiscard]] std::string user();

 private:
  ClientSettings settings_;
};

}  // namespace hivelink::thrift

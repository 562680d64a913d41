#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "hivelink/client_settings.hpp"
#include "transport/channel.hpp"
#include "transport/kerberos.hpp"
#include "transport/tls.hpp"

namespace hivelink::thrift {

class Mechanism;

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

  /// With the transport that the URIs' schemes ask for.
  [[nodiscard]] const ClientSettings& settings() const { return settings_; }

 private:
  [[nodiscard]] std::unique_ptr<Channel> open_stream(const Endpoint& endpoint, const CallLimits& limits) const;
  [[nodiscard]] std::unique_ptr<Channel> open_sasl(const Endpoint& endpoint, std::unique_ptr<Mechanism> mechanism,
                                                   const CallLimits& limits) const;
  [[nodiscard]] std::unique_ptr<Channel> open_kerberos(const Endpoint& endpoint, const CallLimits& limits) const;
  [[nodiscard]] std::unique_ptr<Channel> open_for_proxy_user(std::unique_ptr<Channel> own, const Endpoint& endpoint,
                                                             const CallLimits& limits) const;
  [[nodiscard]] std::string authenticated_user() const;

  const ClientSettings settings_;
  std::optional<TlsClient> tls_;
  std::optional<Kerberos> kerberos_;

  std::mutex mutex_;
  std::string user_;
  std::vector<Endpoint> last_discovered_;
};

}  // namespace hivelink::thrift

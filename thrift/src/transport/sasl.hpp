#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "transport/channel.hpp"

namespace hivelink::thrift {

/// The client's side of one SASL exchange, and of any protection that it agrees on.
class Mechanism {
 public:
  virtual ~Mechanism() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  /// The answer to a challenge. The first challenge is empty.
  /// @throws AuthenticationError
  [[nodiscard]] virtual std::string step(std::string_view challenge) = 0;
  /// True once there is nothing more to send or to verify.
  [[nodiscard]] virtual bool is_complete() const = 0;
  /// What to say and what to suggest when the server refuses with `reason`. It holds no secret.
  [[nodiscard]] virtual Diagnostic explain_refusal(std::string reason) const = 0;

  /// Whether frames carry a checksum or are encrypted. Otherwise `wrap` and `unwrap` are not called.
  [[nodiscard]] virtual bool protects() const { return false; }
  /// One or more frames, each with its length.
  [[nodiscard]] virtual std::string wrap(std::string_view message) { return frame_of(message); }
  /// The content of one frame, given without its length.
  [[nodiscard]] virtual std::string unwrap(std::string_view frame) { return std::string(frame); }
};

[[nodiscard]] std::unique_ptr<Mechanism> plain_mechanism(std::string user, std::string password);

/// Thrift's SASL transport. Returns once both sides have completed the exchange.
/// @throws AuthenticationError, ChannelError, Cancelled
[[nodiscard]] std::unique_ptr<Channel> authenticate(std::unique_ptr<Channel> inner,
                                                    std::unique_ptr<Mechanism> mechanism, std::size_t max_frame_bytes,
                                                    const CallLimits& limits);

using Opener = std::function<std::unique_ptr<Channel>(const CallLimits&)>;

/// For a client without SASL, on which Hive 4 hangs up without a word if it wants SASL. When the peer does so before
/// its first reply, a second connection asks, sending nothing but the name of a mechanism that does not exist.
[[nodiscard]] std::unique_ptr<Channel> noticing_sasl(Opener open, const CallLimits& limits);

}  // namespace hivelink::thrift

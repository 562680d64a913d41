#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "hivelink/call_scope.hpp"
#include "hivelink/error.hpp"

namespace hivelink::thrift {

using Clock = std::chrono::steady_clock;

enum class Fault {
  unreachable,  ///< No connection could be made.
  closed,
  timeout,
  too_large,
  nonsense,    ///< The reply is damaged.
  wrong_peer,  ///< The peer speaks something else; trying again will not help.
};

/// After one of these the channel is of no further use. The message leaves out the endpoint; the caller adds it.
class ChannelError : public ConnectionError {
 public:
  ChannelError(Fault fault, std::string message, std::string hint = {})
      : ConnectionError(std::move(message), std::move(hint)), fault_(fault) {}

  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

/// Carries whole messages to a peer, and its replies back. For one thread at a time.
/// `send` and `receive` throw ChannelError, AuthenticationError or Cancelled.
class Channel {
 public:
  virtual ~Channel() = default;

  /// If this throws, the peer has not got the whole message. Repeating a write depends on that.
  virtual void send(std::string_view message, const CallLimits& limits) = 0;
  /// Waits for at least one byte, and returns how many it stored.
  [[nodiscard]] virtual std::size_t receive(std::span<char> buffer, const CallLimits& limits) = 0;
  /// Between calls, without waiting: false if the peer has hung up or has sent bytes that nobody asked for.
  [[nodiscard]] virtual bool is_reusable() = 0;
};

/// The limits for the first of `turns` that must all fit into `limits`, so that a silent peer leaves time for the rest.
[[nodiscard]] CallLimits share_of(const CallLimits& limits, std::size_t turns);
/// `limits`, ending after `timeout` at the latest. Zero adds no limit.
[[nodiscard]] CallLimits within(const CallLimits& limits, std::chrono::milliseconds timeout);

/// Throws Cancelled or a timeout, whichever ended `limits`. `activity` completes "timed out ...".
[[noreturn]] void throw_interrupted(const CallLimits& limits, std::string_view activity);
[[nodiscard]] ChannelError reply_too_large(std::size_t max_bytes);

void receive_exactly(Channel& channel, std::span<char> buffer, const CallLimits& limits);
/// Moves as much of `unread` as fits into `buffer`, and returns how much that was.
std::size_t take_into(std::span<char> buffer, std::string_view& unread);

[[nodiscard]] std::string big_endian(std::int32_t number);
/// `content` after its length.
[[nodiscard]] std::string frame_of(std::string_view content);
/// The content of the next frame.
[[nodiscard]] std::string receive_frame(Channel& channel, std::size_t max_bytes, const CallLimits& limits);

/// Recognises the first bytes of an answer in HTTP, TLS or SASL's negotiation, where Thrift was expected.
/// @throws ChannelError, AuthenticationError naming the cause; returns if the bytes are none of these.
void refuse_known_stranger(std::string_view first_bytes);

/// Thrift's framed transport: a length before each message.
[[nodiscard]] std::unique_ptr<Channel> framed(std::unique_ptr<Channel> inner, std::size_t max_frame_bytes);

}  // namespace hivelink::thrift

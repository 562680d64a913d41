#include "transport/channel.hpp"

#include <fmt/core.h>

namespace hivelink::thrift {

CallLimits share_of(const CallLimits& limits, std::size_t turns) {
  const auto now = Clock::now();
  return {limits.stop, now + (limits.deadline - now) / static_cast<Clock::rep>(turns)};
}

CallLimits within(const CallLimits& limits, std::chrono::milliseconds timeout) {
  const auto now = Clock::now();
  const auto left = std::chrono::duration_cast<std::chrono::milliseconds>(limits.deadline - now);
  return timeout.count() <= 0 || left < timeout ? limits : CallLimits{limits.stop, now + timeout};
}

void throw_interrupted(const CallLimits& limits, std::string_view activity) {
  if (limits.stop.stop_requested()) throw Cancelled("cancelled");
  throw ChannelError(Fault::timeout, fmt::format("timed out {}", activity));
}

ChannelError reply_too_large(std::size_t max_bytes) {
  return {Fault::too_large, fmt::format("the reply is larger than {} bytes", max_bytes)};
}

std::size_t take_into(std::span<char> buffer, std::string_view& unread) {
  const std::size_t count = unread.copy(buffer.data(), buffer.size());
  unread.remove_prefix(count);
  return count;
}

void receive_exactly(Channel& channel, std::span<char> buffer, const CallLimits& limits) {
  while (!buffer.empty()) buffer = buffer.subspan(channel.receive(buffer, limits));
}

void refuse_known_stranger(std::string_view first_bytes) {
  using namespace std::string_view_literals;
  if (first_bytes.starts_with("HTTP")) {
    throw ChannelError(Fault::wrong_peer, "the peer speaks HTTP",
                       "for a metastore in HTTP mode set metastore.client.thrift.transport.mode=http; "
                       "otherwise check the port, usually 9083");
  }
  if (first_bytes.starts_with("\x15\x03") || first_bytes.starts_with("\x16\x03")) {
    throw ChannelError(Fault::wrong_peer, "the peer speaks TLS",
                       "set hive.metastore.use.SSL=true and hive.metastore.truststore.path");
  }
  // The status BAD or ERROR, then the length of a short text.
  if (first_bytes.starts_with("\x03\0\0"sv) || first_bytes.starts_with("\x04\0\0"sv)) {
    throw AuthenticationError("the peer wants SASL: it is a secured metastore, or not a metastore but HiveServer2",
                              "set hive.metastore.sasl.enabled=true and hive.metastore.kerberos.principal, or "
                              "metastore.client.auth.mode=PLAIN; or check "
                              "the port: a metastore usually listens on 9083, HiveServer2 on 10000");
  }
}

}  // namespace hivelink::thrift

#include "transport/channel.hpp"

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
                              "set hive.metastore.sasl.enabled=true and hive.metastore.kerberos.principal; or check "
                              "the port: a metastore usually listens on 9083, HiveServer2 on 10000");
  }
}

}  // namespace hivelink::thrift

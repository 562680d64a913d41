#include "transport/connector.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>

#include "transport/socket.hpp"

namespace hivelink::thrift {
namespace {

std::string account_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> text{};
  getpwuid_r(geteuid(), &entry, text.data(), text.size(), &found);
  return found ? found->pw_name : std::to_string(geteuid());
}

}  // namespace

Connector::Connector(ClientSettings settings) : settings_(std::move(settings)) {
  if (settings_.endpoints.empty()) throw ConfigError("no metastore URI is set", "set hive.metastore.uris");
  if (settings_.tls || settings_.http || settings_.zookeeper_namespace ||
      settings_.authentication != Authentication::none) {
    throw ConfigError("TLS, SASL, HTTP and ZooKeeper discovery are not supported");
  }
  if (settings_.user.empty()) settings_.user = account_name();
}

std::vector<Endpoint> Connector::endpoints(const CallLimits& /*limits*/) { return settings_.endpoints; }

std::unique_ptr<Channel> Connector::open(const Endpoint& endpoint, const CallLimits& limits) {
  if (endpoint.scheme != "thrift") throw ChannelError(Fault::wrong_peer, "HTTP is not supported");
  auto channel = open_socket(endpoint, limits);
  return settings_.framed ? framed(std::move(channel), settings_.max_message_bytes) : std::move(channel);
}

std::string Connector::user() { return settings_.user; }

}  // namespace hivelink::thrift

#include "transport/zookeeper.hpp"

#include <fmt/core.h>

#include "hivelink/detail/java_data.hpp"
#include "hivelink/hive_conf.hpp"
#include "transport/socket.hpp"

namespace hivelink::thrift {
namespace {

using detail::ByteReader;

constexpr std::size_t max_reply_bytes = std::size_t{1} << 20;
constexpr std::int32_t session_milliseconds = 10'000;

enum Operation : std::int32_t { get_data = 4, get_children = 8, close_session = -11 };
enum Outcome : std::int32_t { success = 0, no_node = -101, no_access = -102 };

/// Discovery needs two read calls. Making them on our own socket gives them deadlines and cancellation, where
/// ZooKeeper's C client would bring threads, a blocking resolver and a log of its own.
class Session {
 public:
  Session(const Endpoint& server, const CallLimits& limits) : limits_(limits), channel_(open_socket(server, limits)) {
    // The protocol's version, the last transaction seen, the timeout, and the id and password of no earlier session.
    const std::string nothing(8, '\0');
    channel_->send(
        frame_of(big_endian(0) + nothing + big_endian(session_milliseconds) + nothing + frame_of(nothing + nothing)),
        limits_);
    static_cast<void>(receive_frame(*channel_, max_reply_bytes, limits_));
  }

  /// What follows the reply's header; nothing if the node does not exist.
  std::optional<std::string> read(Operation operation, const std::string& path) {
    constexpr char no_watch = 0;
    channel_->send(frame_of(big_endian(++call_) + big_endian(operation) + frame_of(path) + no_watch), limits_);
    const auto reply = receive_frame(*channel_, max_reply_bytes, limits_);
    ByteReader in(reply, "ZooKeeper's reply");
    if (static_cast<std::int32_t>(in.number(4)) != call_) in.fail();
    in.bytes(8);
    switch (const auto outcome = static_cast<std::int32_t>(in.number(4))) {
      case success: return reply.substr(16);
      case no_node: return std::nullopt;
      case no_access: throw ConnectionError(fmt::format("{} may not be read without authentication", path));
      default: throw ConnectionError(fmt::format("reading {} failed with ZooKeeper's error {}", path, outcome));
    }
  }

  void close() { channel_->send(frame_of(big_endian(++call_) + big_endian(close_session)), limits_); }

 private:
  CallLimits limits_;
  std::unique_ptr<Channel> channel_;
  std::int32_t call_ = 0;
};

/// Nothing for a node that is no registration: HiveServer2 and Hive's locks may share the namespace.
std::optional<Endpoint> registered_in(const std::string& node) {
  try {
    return parse_endpoints(fmt::format("thrift://{}", ByteReader(node, "the node").counted(4))).front();
  } catch (const ConfigError&) {
    return std::nullopt;
  }
}

std::vector<Endpoint> list_metastores(const Endpoint& server, const std::string& folder, const CallLimits& limits) {
  Session session(server, limits);
  std::vector<Endpoint> metastores;
  if (const auto children = session.read(get_children, folder)) {
    ByteReader in(*children, "ZooKeeper's reply");
    for (auto count = in.number(4); count > 0; --count) {
      const auto node = session.read(get_data, fmt::format("{}/{}", folder, in.counted(4)));
      if (auto metastore = node ? registered_in(*node) : std::nullopt) metastores.push_back(std::move(*metastore));
    }
  }
  session.close();
  if (metastores.empty()) throw ConnectionError(fmt::format("no metastore is registered under {}", folder));
  return metastores;
}

}  // namespace

std::vector<Endpoint> discover_metastores(const ClientSettings& settings, const CallLimits& limits) {
  const std::string& name = *settings.zookeeper_namespace;
  const auto folder = name.starts_with('/') ? name : '/' + name;
  std::string failures;
  std::size_t left = settings.endpoints.size();
  for (const auto& server : settings.endpoints) {
    try {
      return list_metastores(server, folder, share_of(limits, left--));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      failures += fmt::format("\n  {}: {}", to_string(server), error.what());
    }
  }
  throw ConnectionError("cannot find a metastore through ZooKeeper:" + failures,
                        "with discovery, hive.metastore.uris names the ZooKeeper quorum; check "
                        "metastore.zookeeper.namespace too");
}

}  // namespace hivelink::thrift

#include "support/peers.hpp"

#include <fmt/core.h>

#include <mutex>

#include "hivelink/detail/text.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace hivelink::test {
namespace {

std::string start(const std::string& kind, const std::string& name, std::vector<std::string> options) {
  options.insert(options.begin(), {"start", kind, name});
  return run_peers(std::move(options));
}

}  // namespace

std::string run_peers(std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), HIVELINK_SOURCE_DIR "/tools/peers/peers");
  return run_program(arguments, input);
}

Peer::Peer(std::string_view printed_facts) {
  for (const auto line : detail::split(detail::trim(printed_facts), '\n')) {
    const auto equals = line.find('=');
    facts_.emplace(line.substr(0, equals), line.substr(equals + 1));
  }
}

std::uint16_t Peer::port() const { return detail::parse_number<std::uint16_t>(fact("port")).value(); }

const Peer& shared_peer(const std::string& kind, const std::string& name, std::vector<std::string> options) {
  static std::mutex mutex;
  static std::map<std::string, Peer> known;
  const std::scoped_lock lock(mutex);
  if (!known.contains(name)) known.emplace(name, Peer(start(kind, name, std::move(options))));
  return known.at(name);
}

const Peer& shared_metastore(const std::string& version) {
  return shared_peer("metastore", "hive-" + version, {"--hive", version});
}

PrivatePeer::PrivatePeer(const std::string& kind, std::vector<std::string> options)
    : Peer(start(kind, unique_name(kind), std::move(options))) {}

PrivatePeer::~PrivatePeer() {
  try {
    run_peers({"stop", "--remove", name()});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{} may still be running: {}\n", name(), error.what());
  }
}

}  // namespace hivelink::test

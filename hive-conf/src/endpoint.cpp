#include <fmt/format.h>

#include "hivelink/client_settings.hpp"

namespace hivelink {

std::string to_string(const Endpoint& endpoint) {
  const bool ipv6 = endpoint.host.find(':') != std::string::npos;
  return fmt::format(fmt::runtime(ipv6 ? "{}://[{}]:{}" : "{}://{}:{}"), endpoint.scheme, endpoint.host, endpoint.port);
}

}  // namespace hivelink

#include "connection.hpp"

#include <poll.h>

#include <algorithm>
#include <cerrno>

#include "hivelink/call_scope.hpp"

namespace hivelink::jdbc {

bool wait_for_socket(int socket, short events, std::chrono::steady_clock::time_point deadline) noexcept {
  constexpr int stop_check_ms = 50;
  const CallLimits& limits = CallScope::current();
  deadline = std::min(deadline, limits.deadline);
  while (!limits.stop.stop_requested() && std::chrono::steady_clock::now() < deadline) {
    pollfd watched{.fd = socket, .events = events};
    const int ready = poll(&watched, 1, stop_check_ms);
    // After any other failure the client library's own read or write reports the cause.
    if (ready > 0 || (ready < 0 && errno != EINTR)) return true;
  }
  return false;
}

}  // namespace hivelink::jdbc

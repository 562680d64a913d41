#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string_view>

#include "hivelink/client_settings.hpp"
#include "hivelink/metastore.hpp"

namespace hivelink {

/// One attempt at one Thrift call. Never holds a secret.
struct CallEvent {
  std::string_view method;
  std::string_view endpoint;
  std::chrono::nanoseconds duration{};
  std::string_view failure;  ///< Empty if the call succeeded.
};

/// Called after each attempt, on the thread that made it.
using CallObserver = std::function<void(const CallEvent&)>;

/// A Hive metastore, 2.3 to 4.x, over a pool of connections. The first call connects.
/// @throws ConfigError for settings that cannot work together.
[[nodiscard]] std::shared_ptr<Metastore> open_thrift_metastore(ClientSettings settings, CallObserver observer = {});

}  // namespace hivelink

#pragma once

#include <chrono>
#include <stop_token>

namespace hivelink {

struct CallLimits {
  std::stop_token stop;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
};

/// Puts a deadline and a stop token on every hivelink call that this thread makes while the scope lives.
/// The workers of a bulk call inherit them. An inner scope replaces an outer one until it ends.
///
/// A call that is stopped throws Cancelled, one that runs out of time ConnectionError; either throws OutcomeUnknown
/// if a write had already left.
class CallScope {
 public:
  explicit CallScope(CallLimits limits);
  ~CallScope();
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;

  /// This thread's limits; none outside any scope.
  [[nodiscard]] static const CallLimits& current();
  /// @throws Cancelled, ConnectionError if this thread's limits say that work must end.
  static void check();

 private:
  CallLimits outer_;
};

}  // namespace hivelink

#include "hivelink/call_scope.hpp"

#include <utility>

#include "hivelink/error.hpp"

namespace hivelink {
namespace {

thread_local CallLimits thread_limits;

}  // namespace

CallScope::CallScope(CallLimits limits) : outer_(std::exchange(thread_limits, std::move(limits))) {}

CallScope::~CallScope() { thread_limits = std::move(outer_); }

const CallLimits& CallScope::current() { return thread_limits; }

void CallScope::check() {
  using Clock = std::chrono::steady_clock;
  if (thread_limits.stop.stop_requested()) throw Cancelled("cancelled");
  if (thread_limits.deadline != Clock::time_point::max() && Clock::now() >= thread_limits.deadline) {
    throw ConnectionError("the deadline passed");
  }
}

}  // namespace hivelink

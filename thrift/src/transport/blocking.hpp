#pragma once

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "transport/channel.hpp"

namespace hivelink::thrift {

/// Runs a library call that cannot be interrupted on a thread of its own, and waits for it within `limits`.
/// The thread may outlive the wait, so `work` must own all that it uses.
template <typename Work>
auto run_blocking(Work work, const CallLimits& limits, std::string_view activity) {
  struct Signal {
    std::mutex mutex;
    std::condition_variable_any changed;
    bool finished = false;
  };
  const auto signal = std::make_shared<Signal>();
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto result = task.get_future();
  std::thread([signal, task = std::move(task)]() mutable {
    task();
    task = {};
    const std::lock_guard lock(signal->mutex);
    signal->finished = true;
    signal->changed.notify_one();
  }).detach();

  std::unique_lock lock(signal->mutex);
  if (!signal->changed.wait_until(lock, limits.stop, limits.deadline, [&] { return signal->finished; })) {
    throw_interrupted(limits, activity);
  }
  return result.get();
}

}  // namespace hivelink::thrift

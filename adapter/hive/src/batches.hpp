#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <span>

#include "hivelink/call_scope.hpp"
#include "hivelink/catalog.hpp"
#include "hivelink/detail/parallel.hpp"

namespace hivelink::detail {

/// Cuts a list into batches of equal size, so that every connection has work and all finish together.
template <typename Item>
class Batches {
 public:
  Batches(std::span<const Item> items, std::size_t largest, std::size_t connections)
      : items_(items), threads_(std::max<std::size_t>(connections, 1)) {
    const std::size_t needed = divide_up(items.size(), std::max<std::size_t>(largest, 1));
    count_ = std::max(needed, std::min(divide_up(needed, threads_) * threads_, items.size() / worth_a_connection));
  }

  /// Calls `work(batch)` for each batch, in parallel.
  template <typename Work>
  void run(const Progress& progress, Work work) const {
    std::mutex mutex;
    std::size_t done = 0;
    parallel_for(count_, threads_, [&](std::size_t index) {
      CallScope::check();
      work(batch(index));
      const std::scoped_lock lock(mutex);
      done += batch(index).size();
      if (progress) progress(done, items_.size());
    });
  }

  /// Calls `fetch(batch)` in parallel, and `deliver(batch, result)` in order, one at a time. A worker waits for its
  /// turn before it fetches again, so no more results are in memory than there are connections.
  template <typename Fetch, typename Deliver>
  void stream(const Progress& progress, Fetch fetch, Deliver deliver) const {
    std::mutex mutex;
    std::condition_variable changed;
    std::size_t turn = 0;
    bool failed = false;
    const auto announce = [&](auto change) {
      const std::scoped_lock lock(mutex);
      change();
      changed.notify_all();
    };
    parallel_for(count_, threads_, [&](std::size_t index) {
      try {
        CallScope::check();
        auto result = fetch(batch(index));
        {
          std::unique_lock lock(mutex);
          changed.wait(lock, [&] { return failed || turn == index; });
          if (failed) return;
        }
        deliver(batch(index), result);
        if (progress) progress(start(index + 1), items_.size());
        announce([&] { ++turn; });
      } catch (...) {
        announce([&] { failed = true; });
        throw;
      }
    });
  }

 private:
  static constexpr std::size_t worth_a_connection = 16;

  static std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
  [[nodiscard]] std::size_t start(std::size_t index) const { return items_.size() * index / count_; }
  [[nodiscard]] std::span<const Item> batch(std::size_t index) const {
    return items_.subspan(start(index), start(index + 1) - start(index));
  }

  std::span<const Item> items_;
  std::size_t threads_;
  std::size_t count_ = 0;
};

}  // namespace hivelink::detail

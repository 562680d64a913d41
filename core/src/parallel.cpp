#include "hivelink/detail/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "hivelink/call_scope.hpp"

namespace hivelink::detail {

void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&, limits = CallScope::current()] {
    const CallScope scope(limits);
    try {
      // An index that was taken is always run: a task may be waiting for the one before it.
      while (!failed) {
        const std::size_t index = next++;
        if (index >= count) break;
        task(index);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> workers;
    for (std::size_t i = 1; i < std::min(threads, count); ++i) workers.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hivelink::detail

#pragma once

#include <cstddef>
#include <functional>

namespace hivelink::detail {

/// Runs `task(0)` to `task(count - 1)`, started in order, on up to `threads` threads, the caller's among them.
/// After a failure no further task starts; the first exception is rethrown once the running ones have ended.
void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task);

}  // namespace hivelink::detail

#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "hivelink/catalog.hpp"

namespace hivelink::bench {

template <typename Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Times the calls on `size` databases, tables, columns or partitions, as `shape` says, in an empty catalog.
/// Prints a label, a tab and the seconds for each.
void time_catalog_calls(Catalog& catalog, const std::string& shape, std::size_t size);

}  // namespace hivelink::bench

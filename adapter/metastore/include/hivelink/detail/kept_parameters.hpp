#pragma once

#include <string_view>

#include "hivelink/detail/huge_pages.hpp"
#include "hivelink/parameters.hpp"

namespace hivelink::detail {

/// A copy of Parameters in an Arena, which must outlive it.
class KeptParameters {
 public:
  KeptParameters(const Parameters& parameters, Arena& arena) : block_(arena.keep(parameters.block_)) {}

  void copy_to(Parameters& parameters) const { parameters.block_ = block_; }

 private:
  std::string_view block_;
};

}  // namespace hivelink::detail

#pragma once

namespace hivelink::detail {

/// `items.emplace_back(InPlace{make})` has `make` build its result right in the container, and so saves a move.
template <typename Make>
struct InPlace {
  Make make;

  operator decltype(make())() const { return make(); }
};

template <typename Make>
InPlace(Make) -> InPlace<Make>;

}  // namespace hivelink::detail

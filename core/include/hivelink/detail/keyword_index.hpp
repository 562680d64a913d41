#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "hivelink/detail/keyword.hpp"

namespace hivelink::detail {

/// Finds the rows of a constant table by their names' keys: an open hash table, built by the compiler.
template <typename Row, std::size_t Rows>
class KeywordIndex {
 public:
  template <typename NameOf>
  consteval KeywordIndex(const std::array<Row, Rows>& rows, NameOf name_of) : rows_(rows) {
    for (std::size_t i = 0; i < Rows; ++i) {
      std::size_t slot = first_slot(key_of(std::invoke(name_of, rows[i])));
      while (slots_[slot] != 0) slot = (slot + 1) % slot_count;
      slots_[slot] = static_cast<std::uint16_t>(i + 1);
    }
  }

  /// Of the rows whose names may have this key, the one that is `wanted`, or null.
  template <typename Wanted>
  [[nodiscard]] const Row* find(TextKey key, Wanted wanted) const {
    for (std::size_t slot = first_slot(key); slots_[slot] != 0; slot = (slot + 1) % slot_count) {
      if (const Row& row = rows_[slots_[slot] - 1]; wanted(row)) return &row;
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t slot_count = std::bit_ceil(Rows * 8);

  static constexpr std::size_t first_slot(TextKey key) {
    return (key * 0x9E3779B97F4A7C15) >> (64 - std::countr_zero(slot_count));
  }

  const std::array<Row, Rows>& rows_;
  /// Each holds a row's position plus one, or 0.
  std::array<std::uint16_t, slot_count> slots_{};
};

}  // namespace hivelink::detail

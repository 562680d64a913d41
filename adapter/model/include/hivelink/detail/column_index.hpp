#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hivelink/table.hpp"

namespace hivelink::detail {

/// Finds columns by name in constant time, at the cost of one allocation. The columns must not move or be renamed.
class ColumnIndex {
 public:
  explicit ColumnIndex(std::span<const Column> columns)
      : columns_(columns), slots_(std::bit_ceil((columns.size() * 2) + 1), empty) {
    for (std::uint32_t i = 0; i < columns.size(); ++i) {
      std::uint32_t& slot = slots_[slot_of(columns[i].name)];
      if (slot == empty) {
        slot = i;
      } else if (repeated_ == nullptr) {
        repeated_ = &columns[i];
      }
    }
  }

  [[nodiscard]] std::optional<std::size_t> position(std::string_view name) const {
    const std::uint32_t slot = slots_[slot_of(name)];
    return slot == empty ? std::nullopt : std::optional<std::size_t>(slot);
  }
  [[nodiscard]] const Column* find(std::string_view name) const {
    const auto found = position(name);
    return found ? &columns_[*found] : nullptr;
  }
  /// The first column that has an earlier one's name.
  [[nodiscard]] const Column* repeated() const { return repeated_; }

 private:
  static constexpr std::uint32_t empty = UINT32_MAX;

  [[nodiscard]] std::size_t slot_of(std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(name)&mask;
    while (slots_[slot] != empty && columns_[slots_[slot]].name != name) slot = (slot + 1) & mask;
    return slot;
  }

  std::span<const Column> columns_;
  std::vector<std::uint32_t> slots_;
  const Column* repeated_ = nullptr;
};

/// "did you mean ...?" among the columns' names, or nothing.
[[nodiscard]] std::string suggest_column(std::string_view name, std::span<const Column> columns);

}  // namespace hivelink::detail

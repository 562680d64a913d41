#include "hivelink/detail/huge_pages.hpp"

#include <sys/mman.h>

#include <new>

namespace hivelink::detail {
namespace {

constexpr std::size_t huge_page = 2 << 20;

}  // namespace

void prefer_huge_pages(std::span<char> memory) {
  void* start = memory.data();
  std::size_t size = memory.size();
  if (std::align(huge_page, huge_page, start, size) != nullptr)
    madvise(start, size - (size % huge_page), MADV_HUGEPAGE);
}

std::string_view Arena::keep(std::string_view text) {
  if (text.size() > unused_.size()) {
    // A usual script never leaves the first block, and should not pay for clearing a huge page.
    const std::size_t unit = blocks_.empty() ? huge_page / 8 : huge_page;
    const std::size_t size = (text.size() + unit - 1) / unit * unit;
    char* const block = blocks_.emplace_back(static_cast<char*>(std::aligned_alloc(unit, size))).get();
    if (block == nullptr) throw std::bad_alloc();
    unused_ = {block, size};
    prefer_huge_pages(unused_);
  }
  char* const copy = unused_.data();
  unused_ = unused_.subspan(text.size());
  return {copy, text.copy(copy, text.size())};
}

}  // namespace hivelink::detail

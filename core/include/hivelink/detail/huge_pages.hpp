#pragma once

#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

// A fault on each fresh 4 KiB page takes a fifth of the time of translating a long script. Huge pages spare them.
namespace hivelink::detail {

/// Says that all of this untouched memory is about to be written.
void prefer_huge_pages(std::span<char> memory);

/// Keeps copies of many small texts for as long as it lives.
class Arena {
 public:
  [[nodiscard]] std::string_view keep(std::string_view text);

 private:
  struct Free {
    void operator()(char* block) const { std::free(block); }
  };

  std::vector<std::unique_ptr<char, Free>> blocks_;
  std::span<char> unused_;
};

}  // namespace hivelink::detail

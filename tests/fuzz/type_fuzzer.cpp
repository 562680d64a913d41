// Any text is refused, or is a type that prints and parses back to itself in both type systems.
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "hivelink/type_mapping.hpp"

namespace {

using namespace hivelink;

template <typename Action>
auto unless_refused(Action action) -> std::optional<decltype(action())> {
  try {
    return action();
  } catch (const Error& error) {
    std::ignore = render(error.diagnostic(), "error");
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto type = unless_refused([&] { return parse_type(text); })) {
    if (parse_type(to_string(*type)) != *type) std::abort();
    if (parse_stored_type(to_string(*type, TypeStyle::stored)) != *type) std::abort();
    const auto hive = unless_refused([&] { return to_hive(*type, "c", Widen::yes); });
    if (hive && parse_hive_type(to_string(*hive)) != *hive) std::abort();
  }
  if (const auto hive = unless_refused([&] { return parse_hive_type(text); })) {
    unless_refused([&] { return to_flink(*hive); });
  }
  return 0;
}

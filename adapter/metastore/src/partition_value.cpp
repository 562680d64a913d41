#include "partition_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>

#include "hivelink/detail/text.hpp"

namespace hivelink::detail {
namespace {

using Comparable = std::optional<ComparableValue>;

bool all_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

/// A sign, then digits of a fixed width, complemented if negative.
Comparable decimal(std::string_view text) {
  constexpr std::size_t width = 40;
  text = without_plus(text);
  const bool minus = text.starts_with('-');
  text.remove_prefix(minus ? 1 : 0);
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string_view whole = text.substr(0, point);
  std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  if ((whole.empty() && fraction.empty()) || !all_digits(whole) || !all_digits(fraction)) return std::nullopt;
  whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  if (whole.size() > width || fraction.size() > width) return std::nullopt;

  std::string key = fmt::format("1{:0>{}}{:0<{}}", whole, width, fraction, width);
  if (minus && !(whole.empty() && fraction.empty())) {
    for (char& digit : key) digit = static_cast<char>('9' - digit + '0');
    key.front() = '0';
  }
  return key;
}

template <typename Integer>
Comparable integer(std::string_view text) {
  return parse_number<Integer>(without_plus(text)) ? decimal(text) : std::nullopt;
}

template <typename Float>
Comparable floating(std::string_view text) {
  const auto value = parse_number<Float>(without_plus(text));
  return value && !std::isnan(*value) ? Comparable(static_cast<double>(*value)) : std::nullopt;
}

/// Three numbers with `separator` between them.
std::optional<std::array<unsigned, 3>> three_numbers(std::string_view text, char separator) {
  const auto parts = split(text, separator);
  std::array<unsigned, 3> numbers{};
  if (parts.size() != numbers.size()) return std::nullopt;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto number = parse_number<unsigned>(parts[i]);
    if (!number) return std::nullopt;
    numbers[i] = *number;
  }
  return numbers;
}

std::optional<std::string> date(std::string_view text) {
  const auto numbers = three_numbers(text, '-');
  if (!numbers) return std::nullopt;
  const auto [y, m, d] = *numbers;
  if (y > 9999 || m > 12 || d > 31 ||
      !(std::chrono::year(static_cast<int>(y)) / std::chrono::month(m) / std::chrono::day(d)).ok()) {
    return std::nullopt;
  }
  return fmt::format("{:04}-{:02}-{:02}", y, m, d);
}

Comparable timestamp(std::string_view text) {
  const std::size_t gap = text.find_first_of(" T");
  const std::string_view time = gap == std::string_view::npos ? "0:0:0" : text.substr(gap + 1);
  const std::size_t point = time.find('.');
  const std::string_view fraction = point == std::string_view::npos ? "" : time.substr(point + 1);
  const auto day = date(text.substr(0, gap));
  const auto numbers = three_numbers(time.substr(0, point), ':');
  if (!day || !numbers || fraction.size() > 9 || !all_digits(fraction)) return std::nullopt;
  const auto [h, m, s] = *numbers;
  if (h > 23 || m > 59 || s > 59) return std::nullopt;
  return fmt::format("{} {:02}:{:02}:{:02}.{:0<9}", *day, h, m, s, fraction);
}

}  // namespace

std::optional<ComparableValue> comparable_value(std::string_view text, TypeKind kind) {
  switch (kind) {
    case TypeKind::tinyint: return integer<std::int8_t>(text);
    case TypeKind::smallint: return integer<std::int16_t>(text);
    case TypeKind::integer: return integer<std::int32_t>(text);
    case TypeKind::bigint: return integer<std::int64_t>(text);
    case TypeKind::decimal: return decimal(text);
    case TypeKind::float32: return floating<float>(text);
    case TypeKind::float64: return floating<double>(text);
    case TypeKind::boolean:
      return iequals(text, "true") || iequals(text, "false") ? Comparable(to_upper(text)) : std::nullopt;
    case TypeKind::date: return date(text);
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz: return timestamp(text);
    case TypeKind::character: return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
    default: return std::string(text);
  }
}

bool has_room(std::string_view number, int precision, int scale) {
  const auto point = static_cast<std::ptrdiff_t>(std::min(number.find('.'), number.size()));
  const std::size_t first = number.find_first_of("123456789");
  return first == std::string_view::npos ||
         (point - static_cast<std::ptrdiff_t>(first) <= precision - scale &&
          static_cast<std::ptrdiff_t>(number.find_last_of("123456789")) - point <= scale);
}

bool is_plain_value(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return is_ascii_letter(c) || is_digit(c) || c == '_' || c == '-'; });
}

}  // namespace hivelink::detail

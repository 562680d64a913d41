#include "hivelink/result.hpp"

#include <algorithm>

#include "hivelink/detail/text.hpp"

namespace hivelink {
namespace {

std::string cell_text(const std::string& value) {
  const auto is_plain = [](char c) { return c >= ' ' && c < 0x7F; };
  if (std::ranges::all_of(value, is_plain)) return value;
  std::string out;
  for (const char c : detail::printable(value)) {
    out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : std::string(1, c);
  }
  return out;
}

}  // namespace

std::string draw_table(const std::vector<std::string>& columns, const std::vector<std::vector<std::string>>& rows,
                       Align align) {
  if (rows.empty()) return "Empty set\n";
  // One huge value must not pad every other row to its size.
  constexpr std::size_t widest_padding = 1000;
  std::vector<std::size_t> widths(columns.size());
  const auto measure = [&](const std::vector<std::string>& row) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(detail::display_width(cell_text(row.at(i))), widest_padding));
    }
  };
  measure(columns);
  std::ranges::for_each(rows, measure);

  std::string rule = "+";
  for (const std::size_t width : widths) rule.append(width + 2, '-').append("+");
  rule += '\n';

  std::string out = rule;
  const auto draw = [&](const std::vector<std::string>& row) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string text = cell_text(row[i]);
      const std::size_t padding = widths[i] - std::min(detail::display_width(text), widths[i]);
      out.append("| ").append(align == Align::right ? padding : 0, ' ').append(text);
      out.append((align == Align::left ? padding : 0) + 1, ' ');
    }
    out += "|\n";
  };
  draw(columns);
  out += rule;
  std::ranges::for_each(rows, draw);
  return out.append(rule).append(detail::counted(rows.size(), "row")).append(" in set\n");
}

}  // namespace hivelink

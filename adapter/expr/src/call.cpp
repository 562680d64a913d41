#include "call.hpp"

#include <fmt/core.h>

#include "cast_type.hpp"
#include "functions.hpp"

namespace hivelink::detail::expr {

bool Call::is_call_of(std::string_view function) const {
  return node_.function != nullptr && node_.function->name == function;
}

bool Call::any_nullable() const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (argument(i).form != Form::keyword && type(i).nullable()) return true;
  }
  return false;
}

std::optional<DataType> Call::common_type(Rules rules, std::size_t first, std::size_t step) const {
  std::optional<DataType> common = type(first);
  for (std::size_t i = first + step; common && i < size(); i += step) {
    common = expr::common_type(*common, type(i), rules);
  }
  return common && !is_null(*common) ? common : std::nullopt;
}

void Call::add_casts(std::size_t i, const DataType& to, int count) const {
  // A view's text is stored as it was written.
  if (setting_.purpose == Purpose::view) return;
  auto text = implicit_cast_text(to);
  if (!text) {
    fail(argument(i).span,
         fmt::format("Flink cannot store the conversion of this {} to {}", to_string(type(i)), to_string(to)),
         "give the arguments the same type with CAST");
  }
  Resolved& resolved = resolved_[operands_[i].node];
  resolved.cast_to = std::move(*text);
  resolved.casts = count;
}

bool Call::convert(std::size_t i, const DataType& to) const {
  if (needs_no_cast(type(i), to)) return true;
  if (!can_cast_implicitly(type(i), to)) return false;
  add_casts(i, to, 1);
  return true;
}

void Call::fail(Span span, std::string message, std::string hint) const {
  throw InvalidArgument(std::move(message), std::move(hint), source_.locate(span));
}

}  // namespace hivelink::detail::expr

// Matches calls against the signatures in the table of functions.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "call.hpp"
#include "functions.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink::detail::expr {
namespace {

struct Parameter {
  char letter;
  std::string_view description;
  bool (*accepts)(const DataType&);
};

template <TypeKind Kind>
bool is(const DataType& type) {
  return type.kind() == Kind;
}

// Only `*` takes an untyped NULL.
constexpr auto parameters = std::to_array<Parameter>({
    {'c', "text", is_text},
    {'i', "integer", is_integer},
    {'n', "number", is_numeric},
    {'*', "any", [](const DataType&) { return true; }},
    {'t', "timestamp", is_timestamp},
    {'d', "date or time", is_datetime},
    {'v', "interval", is_interval},
    {'b', "boolean", is<TypeKind::boolean>},
    {'x', "exact number", is_exact},
    {'y', "binary", is_bytes},
    {'s', "text or binary", [](const DataType& type) { return is_text(type) || is_bytes(type); }},
    {'a', "array", is<TypeKind::array>},
    {'u', "multiset", is<TypeKind::multiset>},
    {'m', "map", is<TypeKind::map>},
    {'r', "row", is<TypeKind::row>},
    {'D', "date", is<TypeKind::date>},
    {'T', "time", is<TypeKind::time>},
    {'?', "any", [](const DataType& type) { return !is_null(type); }},
});

const Parameter& parameter(char letter) {
  static constexpr auto positions = [] {
    std::array<std::uint8_t, 128> table{};
    for (std::size_t i = 0; i < parameters.size(); ++i) table[parameters[i].letter] = static_cast<std::uint8_t>(i);
    return table;
  }();
  return parameters[positions[letter]];
}

// Keywords such as a unit of time are not arguments here: the grammar has checked them.
bool fits(const Call& call, std::string_view signature) {
  std::size_t at = 0;
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (call.argument(i).form == Form::keyword) continue;
    if (at == signature.size()) return false;
    if (!parameter(signature[at] == '+' ? signature[at - 1] : signature[at++]).accepts(call.type(i))) return false;
    if (at < signature.size() && signature[at] == '!') {
      if (call.argument(i).form > Form::literal) return false;
      ++at;
    }
  }
  return at == signature.size() || signature[at] == '+';
}

bool fits_any(const Call& call, std::string_view signatures) {
  while (true) {
    const std::size_t bar = signatures.find('|');
    if (fits(call, signatures.substr(0, bar))) return true;
    if (bar == std::string_view::npos) return false;
    signatures.remove_prefix(bar + 1);
  }
}

std::string describe(std::string_view signatures) {
  std::string text = "(";
  for (const char letter : signatures) {
    if (letter == '|') {
      text += ") or (";
    } else if (letter == '!') {
      text += " literal";
    } else {
      text.append(text.back() == '(' ? "" : ", ").append(letter == '+' ? "..." : parameter(letter).description);
    }
  }
  return text + ")";
}

[[noreturn]] void refuse(const Call& call, std::string hint) {
  constexpr std::size_t longest_list = 300;
  std::string types;
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (call.argument(i).form == Form::keyword) continue;
    if (is_null(call.type(i))) hint = "a NULL needs a type here, as in CAST(NULL AS STRING)";
    if (types.size() > longest_list) {
      types += ", ...";
      break;
    }
    types.append(types.empty() ? "" : ", ").append(to_string(call.type(i).with_nullable(true)));
  }
  const Node& node = call.node();
  const bool is_operator = node.form == Form::prefix || (starts_with_operand(node.form) && node.form != Form::item);
  const std::string_view name = is_operator ? node.text : node.function->name;
  call.fail(node.span, fmt::format("`{}` cannot take ({})", name, types), std::move(hint));
}

}  // namespace

DataType type_of(const Call& call) {
  const Function& function = *call.node().function;
  if (!fits_any(call, function.signatures)) refuse(call, "it takes " + describe(function.signatures));
  const std::optional<DataType> type = function.type(call);
  if (!type) refuse(call, "these types do not go together; convert an argument with CAST");
  switch (function.nulls) {
    case Nulls::never: return type->not_null();
    case Nulls::always: return type->with_nullable(true);
    case Nulls::if_any_argument: return type->with_nullable(call.any_nullable());
    case Nulls::as_first_argument: return type->with_nullable(call.type(0).nullable());
    case Nulls::as_ruled: break;
  }
  return *type;
}

}  // namespace hivelink::detail::expr

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hivelink/data_type.hpp"
#include "hivelink/detail/keyword.hpp"

namespace hivelink::detail::expr {

class Call;

/// Gives the type of a call whose arguments fit a signature, or nothing if they do not fit each other.
using TypeRule = std::optional<DataType> (*)(const Call& call);

/// When a result may be NULL.
enum class Nulls : std::uint8_t { never, always, if_any_argument, as_first_argument, as_ruled };

enum Trait : std::uint8_t {
  /// An operator, or a function that only its own grammar can call.
  special_syntax = 1,
  /// May be written without parentheses.
  niladic = 2,
  aggregate = 4,
  /// Known to Flink's parser, which writes it in capitals even in a view.
  standard = 8,
  /// Stored in backticks, as the user spelt it.
  keeps_spelling = 16,
  /// Flink parenthesises its arguments as if they stood beside the operators around the call.
  transparent = 32,
};

struct Function {
  std::string_view name;
  /// Alternatives between `|`, one letter an argument. The table explains the letters.
  std::string_view signatures;
  TypeRule type;
  Nulls nulls;
  int traits = 0;
  /// For a function that Flink stores as an EXTRACT, its unit.
  std::string_view extracts = {};

  [[nodiscard]] constexpr bool has(Trait trait) const { return (traits & trait) != 0; }
};

/// Every built-in function and operator, sorted by name.
[[nodiscard]] std::span<const Function> functions();
/// By name, in any case.
[[nodiscard]] const Function* find_function(std::string_view name, TextKey key);
[[nodiscard]] inline const Function* find_function(std::string_view name) { return find_function(name, key_of(name)); }
/// What to write in place of a function that Flink does not have, if anything is near.
[[nodiscard]] std::string function_hint(std::string_view name);

/// The type of a call.
/// @throws InvalidArgument, listing the signatures, if the arguments do not fit.
[[nodiscard]] DataType type_of(const Call& call);

}  // namespace hivelink::detail::expr

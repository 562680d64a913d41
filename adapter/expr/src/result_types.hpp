#pragma once

#include <optional>

#include "call.hpp"

// The type rules that the table of functions names.
namespace hivelink::detail::expr::rule {

using Result = std::optional<DataType>;

template <DataType (*Make)()>
Result plain(const Call& /*call*/) {
  return Make();
}

template <DataType (*Make)(int), int Size>
Result sized(const Call& /*call*/) {
  return Make(Size);
}

template <std::size_t Index>
Result argument(const Call& call) {
  return call.type(Index);
}

/// The current time. Flink takes a precision up to `Most`, and ignores it.
template <DataType (*Make)(int), int Precision, int Most = DataType::max_length>
Result clock(const Call& call) {
  const std::int64_t asked = call.size() == 0 ? 0 : call.integer(0).value_or(-1);
  if (asked < 0 || asked > Most)
    call.fail(call.argument(0).span, "the precision must be from 0 to " + std::to_string(Most));
  return Make(Precision);
}

// scalar_types.cpp
Result sum(const Call& call);
Result product(const Call& call);
Result quotient(const Call& call);
Result modulo(const Call& call);
Result remainder(const Call& call);
Result extracted(const Call& call);
Result rounded(const Call& call);
Result whole(const Call& call);
Result comparison(const Call& call);
Result membership(const Call& call);
Result overlap(const Call& call);
Result concatenation(const Call& call);
Result overlaid(const Call& call);
Result varying(const Call& call);
Result trimmed(const Call& call);
Result text_map(const Call& call);
Result written(const Call& call);
Result difference(const Call& call);
Result cast(const Call& call);
Result shifted(const Call& call);
Result units_between(const Call& call);
Result source_watermark(const Call& call);
Result case_when(const Call& call);
Result if_else(const Call& call);
Result null_if(const Call& call);
Result coalesce(const Call& call);
Result if_null(const Call& call);
Result extreme(const Call& call);
Result json_returning(const Call& call);
Result json_object(const Call& call);
Result total(const Call& call);
Result mean(const Call& call);
Result one_of_group(const Call& call);
Result filtered(const Call& call);

// collection_types.cpp
Result array(const Call& call);

Result map(const Call& call);
Result row(const Call& call);
Result item(const Call& call);
Result element(const Call& call);
Result collected_array(const Call& call);
Result collected_multiset(const Call& call);
Result array_with_element(const Call& call);
Result array_without_element(const Call& call);
Result array_contains(const Call& call);
Result array_position(const Call& call);
Result array_slice(const Call& call);
Result array_join(const Call& call);
Result array_sort(const Call& call);
Result array_extreme(const Call& call);
Result merged(const Call& call);
Result text_array(const Call& call);
Result map_keys(const Call& call);
Result map_values(const Call& call);
Result map_entries(const Call& call);
Result map_from_arrays(const Call& call);

}  // namespace hivelink::detail::expr::rule

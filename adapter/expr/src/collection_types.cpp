#include <fmt/core.h>

#include <algorithm>

#include "hivelink/detail/text.hpp"
#include "result_types.hpp"

namespace hivelink::detail::expr::rule {
namespace {

// Flink casts each element of a constructor that is not of the common type. It validates twice, so an element that is
// only less nullable than the others is cast twice. Those two casts are recognised, or stored text would grow each
// time that it is applied again.
bool is_cast_twice(const Call& element) {
  return element.is_call_of("CAST") && element.inner(0).is_call_of("CAST") &&
         element.argument(1).text == element.inner(0).argument(1).text;
}

bool needs_cast(const Call& call, std::size_t i, const DataType& common) {
  const DataType& type = call.type(i);
  if (type == common || is_cast_twice(call.inner(i))) return false;
  // The names of a ROW's fields do not count.
  return type.kind() != TypeKind::row || (type.nullable() != common.nullable() && !call.inner(i).is_call_of("CAST")) ||
         !std::ranges::equal(type.fields(), common.fields(), {}, &Field::type, &Field::type);
}

Result element_type(const Call& call, std::size_t first, std::size_t step) {
  Result common = call.common_type(Rules::calcite, first, step);
  for (std::size_t i = first; common && i < call.size(); i += step) {
    if (needs_cast(call, i, *common)) call.add_cast(i, *common);
  }
  return common;
}

bool convert_to_element(const Call& call) {
  const DataType& element = call.type(0).element();
  return call.convert(1, element.with_nullable(element.nullable() || call.type(1).nullable()));
}

bool is_sortable(const DataType& type) { return !is_constructed(type) && type.kind() != TypeKind::boolean; }

Result row_item(const Call& call) {
  const DataType& row = call.type(0);
  const Node& index = call.argument(1);
  const auto position = index.form == Form::number ? parse_number<std::size_t>(index.text) : std::nullopt;
  for (std::size_t i = 0; i < row.fields().size(); ++i) {
    const Field& field = row.fields()[i];
    if (position == i + 1 || (index.form == Form::literal && index.text == quote_string(field.name))) {
      return field.type.with_nullable(field.type.nullable() || row.nullable());
    }
  }
  call.fail(index.span, "this is neither the name nor the position of a field of the ROW");
}

}  // namespace

Result array(const Call& call) {
  const Result element = element_type(call, 0, 1);
  return element ? DataType::array(*element) : element;
}

Result map(const Call& call) {
  if (call.size() % 2 != 0)
    call.fail(call.node().span, "a MAP needs a value for each key", "write MAP[key, value, ...]");
  const Result key = element_type(call, 0, 2);
  const Result value = element_type(call, 1, 2);
  return key && value ? Result(DataType::map(*key, *value)) : std::nullopt;
}

Result row(const Call& call) {
  std::vector<Field> fields;
  fields.reserve(call.size());
  for (std::size_t i = 0; i < call.size(); ++i) fields.push_back({fmt::format("EXPR${}", i), call.type(i)});
  return DataType::row(std::move(fields));
}

Result item(const Call& call) {
  const DataType& whole = call.type(0);
  if (whole.kind() == TypeKind::row) return row_item(call);
  if (whole.kind() == TypeKind::array) return whole.element().with_nullable(true);
  const DataType& key = call.type(1);
  const bool fits = is_text(key) == is_text(whole.key()) && comparable(whole.key(), key);
  return fits ? Result(whole.value().with_nullable(true)) : std::nullopt;
}

Result element(const Call& call) { return call.type(0).element(); }

Result collected_array(const Call& call) { return DataType::array(call.type(0)); }

Result collected_multiset(const Call& call) { return DataType::multiset(call.type(0)); }

Result array_with_element(const Call& call) {
  if (!convert_to_element(call)) return std::nullopt;
  const DataType& element = call.type(0).element();
  return DataType::array(element.with_nullable(element.nullable() || call.type(1).nullable()));
}

Result array_without_element(const Call& call) {
  return convert_to_element(call) ? Result(call.type(0)) : std::nullopt;
}

Result array_contains(const Call& call) {
  return convert_to_element(call) ? Result(DataType::boolean()) : std::nullopt;
}

Result array_position(const Call& call) {
  return convert_to_element(call) ? Result(DataType::integer()) : std::nullopt;
}

Result array_slice(const Call& call) {
  for (std::size_t i = 1; i < call.size(); ++i) {
    if (!call.convert(i, DataType::integer())) return std::nullopt;
  }
  return call.type(0);
}

Result array_join(const Call& call) {
  return is_text(call.type(0).element()) ? Result(DataType::string()) : std::nullopt;
}

Result array_sort(const Call& call) {
  return is_sortable(call.type(0).element()) ? Result(call.type(0)) : std::nullopt;
}

Result array_extreme(const Call& call) { return array_sort(call) ? Result(call.type(0).element()) : std::nullopt; }

Result merged(const Call& call) {
  Result common = call.common_type(Rules::flink);
  for (std::size_t i = 0; common && i < call.size(); ++i) {
    if (!call.convert(i, *common)) return std::nullopt;
  }
  return common;
}

Result text_array(const Call& /*call*/) { return DataType::array(DataType::string()); }

Result map_keys(const Call& call) { return DataType::array(call.type(0).key()); }

Result map_values(const Call& call) { return DataType::array(call.type(0).value()); }

Result map_entries(const Call& call) {
  return DataType::array(DataType::row({{"key", call.type(0).key()}, {"value", call.type(0).value()}}));
}

Result map_from_arrays(const Call& call) { return DataType::map(call.type(0).element(), call.type(1).element()); }

}  // namespace hivelink::detail::expr::rule

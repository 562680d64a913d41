#include "hivelink/detail/partition_scheme.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "hivelink/detail/catalog_errors.hpp"
#include "hivelink/detail/text.hpp"
#include "partition_value.hpp"

namespace hivelink::detail {
namespace {

bool fits(const std::string& value, const DataType& type) {
  if (type.kind() == TypeKind::character || type.kind() == TypeKind::varchar) {
    const auto characters = std::ranges::count_if(value, [](char c) { return (c & 0xC0) != 0x80; });
    return characters <= type.length();
  }
  if (!comparable_value(value, type.kind())) return false;
  return type.kind() != TypeKind::decimal || has_room(value, type.precision(), type.scale());
}

}  // namespace

PartitionScheme::PartitionScheme(ObjectPath table, std::vector<Field> keys, KeyCase key_case, std::string null_name)
    : table_(std::move(table)), keys_(std::move(keys)), key_case_(key_case), null_name_(std::move(null_name)) {
  if (keys_.empty()) throw not_partitioned(table_);
  names_.reserve(keys_.size());
  for (const Field& field : keys_) names_.push_back(field.name);
}

const Field& PartitionScheme::key(std::string_view name) const {
  auto found = std::ranges::find(keys_, name, &Field::name);
  if (found == keys_.end() && key_case_ == KeyCase::folded)
    found = std::ranges::find(keys_, to_lower(name), &Field::name);
  if (found != keys_.end()) return *found;
  throw InvalidArgument(fmt::format("{} is not a partition key of table {}", quote_identifier(name), to_string(table_)),
                        fmt::format("its keys are: {}", fmt::join(names_, ", ")));
}

PartitionSpec PartitionScheme::partial(const PartitionSpec& spec) const {
  PartitionSpec result;
  for (const auto& [name, value] : spec) {
    if (value == "") {
      throw InvalidArgument(fmt::format("partition key {} has an empty value", quote_identifier(name)),
                            "rows with an empty value lie in the NULL partition");
    }
    if (!result.emplace(key(name).name, value == null_name_ ? std::nullopt : value).second) {
      throw InvalidArgument(fmt::format("partition key {} is given twice", quote_identifier(name)));
    }
  }
  return result;
}

PartitionSpec PartitionScheme::complete(const PartitionSpec& spec) const {
  PartitionSpec result = partial(spec);
  for (const std::string& name : names_) {
    if (result.contains(name)) continue;
    throw InvalidArgument(
        fmt::format("partition key {} of table {} has no value", quote_identifier(name), to_string(table_)),
        fmt::format("give every key: {}", fmt::join(names_, ", ")));
  }
  return result;
}

PartitionSpec PartitionScheme::storable(const PartitionSpec& spec) const {
  PartitionSpec result = complete(spec);
  for (const Field& field : keys_) {
    const auto& value = result.at(field.name);
    if (!value) continue;
    if (find_invalid_utf8(*value) != std::string_view::npos) {
      throw InvalidArgument(fmt::format("the value of partition key {} is not UTF-8", quote_identifier(field.name)));
    }
    if (fits(*value, field.type)) continue;
    throw InvalidArgument(fmt::format("partition key {} is of type {}, and {} is not", quote_identifier(field.name),
                                      to_string(field.type.with_nullable(true)), quote_string(*value)),
                          "engines would not read that value back");
  }
  return result;
}

void PartitionScheme::check_still_fits(std::string_view name) const {
  try {
    std::ignore = storable(spec_of(name));
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format("the partition {} would no longer fit: {}", name, error.what()),
                          "rename or drop it first");
  }
}

std::string PartitionScheme::name_of(const PartitionSpec& spec) const {
  return partition_name(names_, spec, null_name_);
}

std::vector<std::string> PartitionScheme::values_of(const PartitionSpec& spec) const {
  std::vector<std::string> values;
  values.reserve(names_.size());
  for (const std::string& name : names_) values.push_back(spec.at(name).value_or(null_name_));
  return values;
}

PartitionSpec PartitionScheme::spec_of(std::string_view name) const { return parse_partition_name(name, null_name_); }

PartitionSpec PartitionScheme::spec_of(std::span<const std::string> values) const {
  if (values.size() != names_.size()) {
    throw MetastoreError(fmt::format("a partition of table {} has {} values for {} keys", to_string(table_),
                                     values.size(), names_.size()));
  }
  PartitionSpec spec;
  for (std::size_t i = 0; i < values.size(); ++i) {
    spec.emplace(names_[i], values[i] == null_name_ ? std::nullopt : std::optional(values[i]));
  }
  return spec;
}

}  // namespace hivelink::detail

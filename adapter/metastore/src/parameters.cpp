#include "hivelink/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <ranges>
#include <stdexcept>

#include "hivelink/detail/parameter_writer.hpp"
#include "hivelink/error.hpp"

namespace hivelink {
namespace {

using detail::column_attribute_names;
using detail::common_keys;

// With no pointers in it, so that it needs no relocation when a program starts.
constexpr auto shared_key_table = [] {
  constexpr std::size_t attributes = column_attribute_names.size();
  std::array<detail::SharedKey, common_keys.size() + (detail::columns_with_shared_keys * attributes)> keys{};
  auto* key = keys.data();
  const auto append = [&](std::string_view piece) {
    for (const char c : piece) key->text.at(key->size++) = c;
  };
  for (const std::string_view common : common_keys) {
    append(common);
    ++key;
  }
  for (std::size_t column = 0; column < detail::columns_with_shared_keys; ++column) {
    for (const std::string_view attribute : column_attribute_names) {
      append(detail::schema_prefix);
      for (const std::size_t power : {100, 10, 1}) {
        if (column >= power || power == 1) append(std::string_view("0123456789").substr(column / power % 10, 1));
      }
      append(".");
      append(attribute);
      ++key;
    }
  }
  return keys;
}();
static_assert(detail::columns_with_shared_keys <= 1000);

void check_size(std::size_t bytes) {
  if (bytes > std::numeric_limits<std::int32_t>::max()) throw LimitExceeded("a table's properties exceed 2 GiB");
}

}  // namespace

const detail::SharedKey* const detail::shared_keys = shared_key_table.data();

Parameters::Parameters(const Properties& properties) {
  detail::ParameterWriter writer;
  for (const auto& [key, value] : properties) writer.add(key) += value;
  *this = writer.finish();
}

Parameters::operator Properties() const {
  Properties properties;
  for (const auto& [key, value] : *this) properties.emplace_hint(properties.end(), key, value);
  return properties;
}

Parameters::const_iterator Parameters::lower_bound(std::string_view key) const {
  const auto at = [first = begin()](std::size_t index) {
    return const_iterator(first.block_, first.slot_ + (index * sizeof(Slot)));
  };
  // Most searches are for a key of Hive's among those that start with `flink.`, which the first byte settles.
  const auto is_before = [&](std::size_t index) {
    const std::string_view other = at(index)->first;
    if (other.empty() || key.empty() || other[0] == key[0]) return other < key;
    return std::char_traits<char>::lt(other[0], key[0]);
  };
  // And most are for one at either end.
  std::size_t count = size();
  for (int tries = 0; tries < 3; ++tries, --count) {
    if (count == 0 || is_before(count - 1)) return at(count);
    if (tries == 0 && !is_before(0)) return begin();
  }
  return at(*std::ranges::partition_point(std::views::iota(std::size_t{0}, count), is_before));
}

Parameters::const_iterator Parameters::find(std::string_view key) const {
  const const_iterator found = lower_bound(key);
  return found != end() && found->first == key ? found : end();
}

std::optional<std::string_view> Parameters::get(std::string_view key) const {
  const const_iterator found = find(key);
  return found == end() ? std::nullopt : std::optional(found->second);
}

const std::string_view Parameters::at(std::string_view key) const {
  if (const auto value = get(key)) return *value;
  throw std::out_of_range(fmt::format("there is no parameter '{}'", key));
}

void Parameters::shift_slots(std::size_t from, std::ptrdiff_t bytes) {
  for (char* at = block_.data() + from; at != block_.data() + block_.size(); at += sizeof(Slot)) {
    const auto start = static_cast<std::uint32_t>(read_slot(at).start + bytes);
    std::memcpy(at, &start, sizeof start);
  }
}

bool Parameters::insert(std::string_view key, std::string_view value) {
  if (block_.empty()) block_.resize(sizeof(Slot));
  const const_iterator place = lower_bound(key);
  if (place != end() && place->first == key) return false;
  // Either may be a view of these very parameters.
  detail::TextBuffer added;
  const Slot slot{read_slot(place.slot_).start, detail::key_code(key)};
  added.append(slot.key >= 0 ? key : "").append(value);
  check_size(block_.size() + added.size());
  const std::int32_t longest = std::max(last_slot().key, static_cast<std::int32_t>(key.size()));
  const std::size_t offset = place.slot_ - place.block_;
  // Room first, so that nothing can fail half way.
  block_.reserve(block_.size() + sizeof slot + added.size());
  std::memcpy(block_.data() + block_.size() - sizeof longest, &longest, sizeof longest);
  shift_slots(offset, std::ssize(added.view()));
  block_.insert(offset, reinterpret_cast<const char*>(&slot), sizeof slot).insert(slot.start, added.view());
  return true;
}

void Parameters::set(std::string_view key, std::string_view value) {
  const std::pair<std::string, std::string> copy(key, value);
  erase(copy.first);
  insert(copy.first, copy.second);
}

bool Parameters::erase(std::string_view key) {
  const const_iterator place = find(key);
  if (place == end()) return false;
  const std::ptrdiff_t start = read_slot(place.slot_).start;
  const std::ptrdiff_t length = read_slot(std::next(place).slot_).start - start;
  const std::size_t offset = place.slot_ - place.block_;
  shift_slots(offset + sizeof(Slot), -length);
  block_.erase(offset, sizeof(Slot)).erase(start, length);
  return true;
}

bool operator==(const Parameters& a, const Parameters& b) { return a.size() == b.size() && std::ranges::equal(a, b); }

detail::TextBuffer& detail::ParameterWriter::add_spelt_out(std::size_t column, std::size_t attribute) {
  return add(schema_prefix, fmt::format("{}.{}", column, column_attribute_names[attribute]));
}

Parameters detail::ParameterWriter::finish() {
  // Room for the metastore's `transient_lastDdlTime`, which would otherwise double the block.
  constexpr std::size_t spare = 10 + sizeof(Parameters::Slot);
  check_size(bytes_.size() + slots_.size());
  open(static_cast<std::int32_t>(std::max(longest_key_, sizeof(detail::SharedKey::text))));
  Parameters parameters;
  parameters.block_.reserve(bytes_.size() + slots_.size() + spare);
  parameters.block_.append(bytes_.view()).append(slots_.view());
  return parameters;
}

}  // namespace hivelink

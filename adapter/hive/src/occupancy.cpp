#include "occupancy.hpp"

#include <utility>

#include "hivelink/metastore_rules.hpp"

namespace hivelink::detail {
namespace {

std::pair<std::string, std::string> host_and_path(std::string_view location) {
  const std::string key = location_key(location);
  const std::size_t slash = key.find('/');
  return {key.substr(0, slash), key.substr(slash)};
}

}  // namespace

void Occupancy::add(std::string_view location, std::string occupant) {
  if (!is_absolute(location)) return;
  auto [host, path] = host_and_path(location);
  if (host.empty() && path == "/") return;
  entries_.emplace(std::move(path), Entry{std::move(host), std::move(occupant)});
}

void Occupancy::remove(std::string_view location, std::string_view occupant) {
  auto [entry, end] = entries_.equal_range(host_and_path(location).second);
  while (entry != end) entry = entry->second.occupant == occupant ? entries_.erase(entry) : std::next(entry);
}

const std::string* Occupancy::find(std::string_view directory, Reach reach,
                                   const std::function<bool(const std::string&)>& excused) const {
  const auto place = host_and_path(directory);
  const std::string_view path = place.second;
  const auto counts = [&](const Entry& entry) {
    return (entry.host.empty() || place.first.empty() || entry.host == place.first) && !excused(entry.occupant);
  };
  for (auto at = entries_.lower_bound(path); at != entries_.end() && at->first.starts_with(path); ++at) {
    if (counts(at->second)) return &at->second.occupant;
  }
  if (reach == Reach::inside) return nullptr;
  for (std::size_t slash = 0; slash + 1 < path.size(); slash = path.find('/', slash + 1)) {
    for (auto [at, end] = entries_.equal_range(path.substr(0, slash + 1)); at != end; ++at) {
      if (counts(at->second)) return &at->second.occupant;
    }
  }
  return nullptr;
}

bool shares(std::string_view location, std::string_view directory, Reach reach) {
  Occupancy one;
  one.add(location, {});
  return one.find(directory, reach, [](const std::string&) { return false; }) != nullptr;
}

}  // namespace hivelink::detail

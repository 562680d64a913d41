#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace hivelink::detail {

/// A directory is shared with those who have files in it. Those above it read it as a part of their own.
enum class Reach { inside, inside_or_above };

/// Who has files where. A location without a host matches its path on any.
class Occupancy {
 public:
  /// Passes over an empty or relative location, and a bare `/`, which to an HTTP connector is no directory.
  void add(std::string_view location, std::string occupant);
  void remove(std::string_view location, std::string_view occupant);
  void clear() { entries_.clear(); }

  /// One who shares `directory` and is not `excused`, or null.
  [[nodiscard]] const std::string* find(std::string_view directory, Reach reach,
                                        const std::function<bool(const std::string&)>& excused) const;

 private:
  struct Entry {
    std::string host;
    std::string occupant;
  };

  std::multimap<std::string, Entry, std::less<>> entries_;  // By path, which ends in a slash.
};

/// What Occupancy says of one location.
[[nodiscard]] bool shares(std::string_view location, std::string_view directory, Reach reach);

}  // namespace hivelink::detail

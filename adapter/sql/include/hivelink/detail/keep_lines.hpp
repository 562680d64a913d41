#pragma once

#include <set>
#include <span>
#include <string_view>

#include "hivelink/source.hpp"
#include "hivelink/table.hpp"

// A keep line names an object that is in the metastore, and that the scripts leave to someone else.
namespace hivelink::detail {

inline constexpr std::string_view keep_prefix = "-- hivelink: keep ";

/// Tables and views share their names; functions have their own.
struct ObjectSet {
  std::set<ObjectPath> tables;
  std::set<ObjectPath> functions;
};

/// @throws SyntaxError for a keep line that names no object.
[[nodiscard]] ObjectSet kept_objects(std::span<const Source> scripts);

}  // namespace hivelink::detail

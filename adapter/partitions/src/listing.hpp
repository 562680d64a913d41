#pragma once

#include <functional>
#include <string_view>

#include "hivelink/partitions.hpp"

namespace hivelink::partitions {

/// A path or URI, taken apart. Nothing is unescaped: a metastore stores locations as the file system spells them.
struct Place {
  std::string_view scheme;
  std::string_view host;  ///< Without the port.
  std::string_view path;  ///< Without slashes at either end.
};

[[nodiscard]] Place parse_place(std::string_view text);

/// White space at the end of a line may be part of a name, or padding that a terminal or an editor added.
enum class Spelling { certain, maybe_padded };

/// Calls `on_directory` for each entry below `location`, with the entry itself if it is a directory and otherwise its
/// parent, relative to `location`.
/// @throws SyntaxError, IoError; InvalidArgument if there are entries and none is at or below `location`.
void read_listing(const Listing& listing, std::string_view location,
                  const std::function<void(std::string_view, Spelling)>& on_directory);

}  // namespace hivelink::partitions

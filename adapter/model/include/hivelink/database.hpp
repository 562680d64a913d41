#pragma once

#include <string>

#include "hivelink/table.hpp"

namespace hivelink {

struct Database {
  std::string comment;
  /// Flink's `hive.database.location-uri` may be written here, and is read back in `location`.
  Properties properties;
  std::string location;  ///< Empty lets the metastore choose.
  std::string owner;     ///< Empty at creation means the connected user.

  friend bool operator==(const Database&, const Database&) = default;
};

}  // namespace hivelink

#pragma once

#include <string>

#include "hivelink/table.hpp"

namespace hivelink::detail {

/// Removes an option, also one of Flink's that a Hive table is read with in its `storage`.
/// @throws InvalidArgument for one that such a table cannot be without.
void reset_option(Table& table, const std::string& key);

}  // namespace hivelink::detail

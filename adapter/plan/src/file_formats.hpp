#pragma once

#include "hivelink/error.hpp"
#include "hivelink/table.hpp"

namespace hivelink::plan {

/// Makes `table`, which has the physical columns of a `filesystem` table with these options, an external Hive table
/// over that table's files. It removes from `options` those that it has taken into account.
/// @throws Unsupported if Hive or Spark would misread the files.
void place_over_files(Table& table, Properties& options, const WarningHandler& warn);

}  // namespace hivelink::plan

#pragma once

#include "hivelink/arrow_abi.hpp"
#include "hivelink/table.hpp"

namespace hivelink {

/// A table with one physical column for each field of `schema`, a struct. Options and keys are the caller's to add,
/// and `schema` the caller's to release.
/// @throws UnsupportedType naming the path inside the column; InvalidArgument for a malformed schema; LimitExceeded
[[nodiscard]] Table table_from_arrow(const ArrowSchema& schema);

enum class ArrowColumns { all, physical };

/// A struct with one field for each column. The caller calls its `release`, or hands it to a consumer that does.
/// What Arrow's types cannot say, such as the length of a VARCHAR, goes into metadata that table_from_arrow reads.
/// @throws UnsupportedType naming the path inside the column.
[[nodiscard]] ArrowSchema table_to_arrow(const Table& table, ArrowColumns columns = ArrowColumns::all);

}  // namespace hivelink

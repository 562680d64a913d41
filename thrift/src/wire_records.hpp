#pragma once

#include <metastore_types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "hivelink/records.hpp"

// Records to and from the structs on the wire. Reading moves what hivelink interprets out of the struct, and keeps the
// rest as the record's OtherFields. Writing starts from that rest.
namespace hivelink::thrift {

[[nodiscard]] DatabaseRecord from_wire(hms::Database&& database);
[[nodiscard]] TableRecord from_wire(hms::Table&& table);
[[nodiscard]] std::vector<PartitionRecord> from_wire(std::vector<hms::Partition>&& partitions);
[[nodiscard]] FunctionRecord from_wire(hms::Function&& function);

/// A location that is still the one that was read is left out, and the server then keeps its own. Hive 4 shows a
/// replacement for a location in its managed warehouse, which must not be stored.
[[nodiscard]] hms::Database to_wire(const DatabaseRecord& database);
[[nodiscard]] hms::Table to_wire(const TableRecord& table);
/// A new partition takes the uninterpreted storage settings of its table, as in Hive.
[[nodiscard]] hms::Partition to_wire(const TableRecord& table, const PartitionRecord& partition);
[[nodiscard]] hms::Function to_wire(const FunctionRecord& function);

/// Seconds since 1970.
[[nodiscard]] std::int64_t unix_time();

}  // namespace hivelink::thrift

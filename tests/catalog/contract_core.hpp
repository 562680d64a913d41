#pragma once

#include <string>
#include <vector>

#include "hivelink/catalog.hpp"

namespace hivelink::test {

/// Takes each kind of object through its life, in a new database that it drops again, and reports with GoogleTest's
/// assertions. About 80 calls, some of them over several connections, and one reply of several hundred kilobytes.
void check_contract_core(Catalog& catalog);

/// A Kafka table with every kind of column, a watermark, a key and comments.
[[nodiscard]] Table kafka_table();
/// A Hive-compatible table with the columns `id BIGINT` and `name STRING`, and then these partition keys.
[[nodiscard]] Table hive_table(const std::vector<Column>& keys = {});
[[nodiscard]] Table view_table();

/// A table as read, less what a metastore adds: its owner, its storage, and a Hive table's parameters.
[[nodiscard]] Table as_declared(Table table);
/// Partitions `n=0` and up.
[[nodiscard]] std::vector<Partition> numbered_partitions(int count);

}  // namespace hivelink::test

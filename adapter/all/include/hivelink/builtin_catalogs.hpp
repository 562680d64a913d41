#pragma once

#include "hivelink/catalog_factory.hpp"
#include "hivelink/connect.hpp"

namespace hivelink {

/// Passed on to every `hive` catalog, whose default database comes from its own options.
using BuiltinOptions = ConnectOptions;

/// The types `hive`, `generic_in_memory` and `jdbc`, with Flink's option names; see docs/catalogs.md.
/// As in Flink, making a catalog checks that its server answers and has the default database.
[[nodiscard]] CatalogTypes builtin_catalog_types(const BuiltinOptions& options = {});

}  // namespace hivelink

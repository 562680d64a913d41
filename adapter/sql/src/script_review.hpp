#pragma once

#include <optional>
#include <set>
#include <string>

#include "hivelink/scripts.hpp"
#include "table_resolver.hpp"

// What is wrong with scripts taken together, though each of their statements ran.
namespace hivelink::sql {

/// `file:line` of the statement that created the table or view, if that is in another script.
[[nodiscard]] std::optional<std::string> created_elsewhere(const Definitions& defined, const ObjectPath& path,
                                                           const Source& script);

/// For a CREATE ... IF NOT EXISTS that found its name taken: whether it would have made something else.
[[nodiscard]] bool declares_otherwise(Statement create, const ObjectPath& path, const Definitions& defined,
                                      const HiveCatalogOptions& options, const Context& context);

/// Warns of each view that is unreadable since the tables and views `changed` were altered or dropped.
void review_views(const Definitions& defined, const std::set<ObjectPath>& changed, Workspace& workspace,
                  const WarningHandler& warn);

}  // namespace hivelink::sql

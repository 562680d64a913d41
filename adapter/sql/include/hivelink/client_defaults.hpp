#pragma once

#include "hivelink/session.hpp"

namespace hivelink {

/// Applies a `sql-client-defaults.yaml`: its `catalogs`, and `current-catalog` and `current-database` under
/// `execution` or at the top. Other keys are ignored.
/// @throws ConfigError with the line, and what CREATE CATALOG and USE throw.
void apply_client_defaults(const Source& yaml, Session& session);

}  // namespace hivelink

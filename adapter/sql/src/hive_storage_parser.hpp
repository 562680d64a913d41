#pragma once

#include "clauses.hpp"

namespace hivelink::sql {

/// Reads CREATE TABLE's clauses from CLUSTERED BY to LOCATION. STORED BY adds to `options`.
Edit<Storage> parse_storage_clauses(Clauses& in, Properties& options);

/// Reads one of ALTER TABLE's storage changes; empty if none is next.
Edit<Storage> parse_storage_change(Clauses& in);

}  // namespace hivelink::sql

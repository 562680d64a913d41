#pragma once

#include "hivelink/catalog.hpp"
#include "hivelink/metastore.hpp"

// Hive 4 stores a managed table as an external one that purges. These keep that from overruling what a user says
// about the files.
namespace hivelink::detail {

/// The server would turn purging on against the table's own word, so such a table is sent translated already.
void keep_purging_off(TableRecord& created, Metastore& metastore);

/// A translated table reads as external, so an edit that sets `external` changes nothing. Only the same edit of the
/// table as it was declared shows that; `after` then becomes external in earnest.
void heed_external(const Edit<Table>& edit, const Table& before, Table& after);

}  // namespace hivelink::detail

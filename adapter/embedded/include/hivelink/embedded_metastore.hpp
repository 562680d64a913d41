#pragma once

#include <filesystem>
#include <memory>

#include "hivelink/metastore.hpp"

namespace hivelink {

/// A metastore in one SQLite file, with the rules of a Hive server. Threads and processes may share the file.
///
/// Nothing is opened until the first call, and nothing is created until the first write. Default locations lie in
/// `warehouse` beside the file, and drops remove files only there. Its calls throw IoError for a file that is not such
/// a store, is of a newer format or cannot be used; that file is left as it was.
[[nodiscard]] std::shared_ptr<Metastore> open_embedded_metastore(const std::filesystem::path& path);

/// The same rules with no file. It starts with the database `default`, chooses no locations and touches no files.
[[nodiscard]] std::shared_ptr<Metastore> make_memory_metastore();

}  // namespace hivelink

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/record_codec.hpp"
#include "hivelink/scripts.hpp"

namespace hivelink {

/// A Hive-compatible table or a view is returned as it is. A generic `filesystem` table becomes an external Hive table
/// over the same files, and any other generic table a Hive table with its physical columns. `warn` hears of all that
/// does not carry over.
/// @throws Unsupported if Hive or Spark would misread the files; UnsupportedType, InvalidArgument
[[nodiscard]] Table to_hive_table(const ObjectPath& path, const Table& table, Widen widen = Widen::no,
                                  const WarningHandler& warn = {});

/// Reads arrays of stored records, as `write_json_records` writes them, into a catalog in memory.
/// @throws SyntaxError, InvalidArgument, TableAlreadyExists
[[nodiscard]] Definitions read_json_records(std::span<const Source> files);

/// An array with the stored record of each table and view, one a line. `write` gets it piece by piece.
void write_json_records(const Definitions& defined, const std::function<void(std::string_view)>& write);

struct ConvertOptions {
  Widen widen = Widen::no;
  /// Appended to the name of each generic table that becomes a Hive table, so that both fit into one database.
  std::string suffix;
  WarningHandler warn;
  /// Those that were evaluated, so that a refusal can show the column's declaration.
  std::span<const Source> scripts;
};

/// The databases, functions, tables and views as a script in Flink's dialect.
[[nodiscard]] std::string to_flink_script(const Definitions& defined);

/// The databases, and the tables through `to_hive_table`, as a script that both Hive and hivelink take as it is.
/// Flink's views and functions mean nothing to Hive, and are left out with a warning.
[[nodiscard]] std::string to_hive_script(const Definitions& defined, const ConvertOptions& options = {});

}  // namespace hivelink

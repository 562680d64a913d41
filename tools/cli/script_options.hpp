#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hivelink/scripts.hpp"
#include "metastore_options.hpp"
#include "output.hpp"

namespace hivelink::cli {

/// The arguments of the commands that evaluate scripts with no metastore. Each adds its own --from.
struct OfflineOptions {
  void add_to(const Command& command) {
    command.arguments("FILE", paths, Need::required, "Scripts, folders of them, or - for standard input");
    command.option("--catalog-name", catalog_name, "NAME", "The catalog whose objects count (default: hive)");
    storing.add_to(command);
  }

  [[nodiscard]] ScriptOptions script_options() const {
    return {.dialect = from == "hive" ? Dialect::hive : Dialect::flink,
            .catalog_name = catalog_name,
            .catalog = storing.catalog_options(),
            .note = note};
  }

  std::vector<std::string> paths;
  std::string from = "flink";
  std::optional<std::string> catalog_name;
  StoringOptions storing;
};

}  // namespace hivelink::cli

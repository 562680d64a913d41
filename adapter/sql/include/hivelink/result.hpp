#pragma once

#include <string>
#include <vector>

namespace hivelink {

enum class Align { right, left };

/// What a statement gave.
struct Result {
  enum class Kind {
    done,  ///< It changed a catalog or the session, or had nothing to do; `text` says which.
    rows,  ///< SHOW, DESCRIBE and SET with no key.
    text,  ///< SHOW CREATE and HELP.
    quit,  ///< QUIT or EXIT; the rest of the script was not run.
  };

  Kind kind = Kind::done;
  std::string text;
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  Align align = Align::right;
  /// The catalog that the statement wrote to, if any.
  std::string written_catalog;
};

/// Rows in a frame as Flink draws them, aligned by terminal cells, then their count.
[[nodiscard]] std::string draw_table(const std::vector<std::string>& columns,
                                     const std::vector<std::vector<std::string>>& rows, Align align = Align::right);

}  // namespace hivelink

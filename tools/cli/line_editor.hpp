#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hivelink::cli {

/// Line editing, history and Tab completion on the terminal, through libedit.
class LineEditor {
 public:
  /// Gives the words that could replace the one being typed.
  using Completer = std::function<std::vector<std::string>(std::string_view before_cursor)>;

  enum class Ending { newline, interrupt, end_of_input };
  struct Line {
    std::string text;
    Ending ending = Ending::newline;
  };
  enum class Keep { in_memory, on_disk };

  LineEditor(std::filesystem::path history_file, Completer completer);
  ~LineEditor();
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  [[nodiscard]] Line read(std::string prompt);
  void remember(const std::string& entry, Keep keep);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace hivelink::cli

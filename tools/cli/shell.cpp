#include "shell.hpp"

#include <utility>

#include "hivelink/call_scope.hpp"
#include "hivelink/detail/text.hpp"
#include "line_editor.hpp"
#include "output.hpp"
#include "profiles.hpp"

namespace hivelink::cli {
namespace {

// These need no semicolon on a line of their own.
bool is_bare_command(std::string_view line) {
  const std::string word = detail::to_upper(detail::trim(line));
  return word == "QUIT" || word == "EXIT" || word == "HELP";
}

}  // namespace

void run_shell(const Session& session, const std::function<bool(const Source&)>& run) {
  std::string pending;
  LineEditor editor(user_folder("XDG_STATE_HOME", ".local/state") / "history", [&](std::string_view before_cursor) {
    const CallScope impatient({.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2)});
    return session.completions(pending + std::string(before_cursor));
  });
  say("hivelink " HIVELINK_VERSION ". End statements with a semicolon; HELP lists them, and QUIT leaves.");

  for (bool goes_on = true; goes_on;) {
    const std::string place = detail::printable(session.current_catalog() + '.' + session.current_database());
    const auto line =
        editor.read((pending.empty() ? place : std::string(detail::display_width(place) - 1, ' ') + '-') + "> ");
    if (line.ending == LineEditor::Ending::end_of_input) break;
    pending = line.ending == LineEditor::Ending::interrupt ? "" : pending + line.text;
    if (is_unfinished(pending, session.dialect()) && !is_bare_command(pending)) continue;

    const std::string statements(detail::trim(std::exchange(pending, {})));
    if (statements.empty()) continue;
    editor.remember(statements,
                    mask_text(statements) == statements ? LineEditor::Keep::on_disk : LineEditor::Keep::in_memory);
    try {
      goes_on = run(Source("<shell>", statements));
      flush_output();
    } catch (const Error& error) {
      report(error.diagnostic(), "error");
    }
  }
}

}  // namespace hivelink::cli

#include "line_editor.hpp"

#include <fmt/format.h>
#include <histedit.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>

#include "hivelink/detail/environment.hpp"
#include "hivelink/detail/shared_library.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink::cli {
namespace {

using detail::is_continuation;

constexpr int history_entries = 1000;

struct LibEdit {
  detail::SharedLibrary library{"libedit.so.2", "libedit2"};
  HIVELINK_IMPORT(el_init);
  HIVELINK_IMPORT(el_end);
  HIVELINK_IMPORT(el_set);
  HIVELINK_IMPORT(el_get);
  HIVELINK_IMPORT(el_gets);
  HIVELINK_IMPORT(el_line);
  HIVELINK_IMPORT(el_insertstr);
  HIVELINK_IMPORT(el_deletestr);
  HIVELINK_IMPORT(history_init);
  HIVELINK_IMPORT(history_end);
  HIVELINK_IMPORT(history);
};

std::string common_start(const std::vector<std::string>& words) {
  const std::string& first = words.front();
  std::size_t length = first.size();
  for (const std::string& word : words) {
    length = std::min<std::size_t>(length, std::ranges::mismatch(first, word).in1 - first.begin());
  }
  while (length > 0 && is_continuation(first[length])) --length;
  return first.substr(0, length);
}

// The word being typed, with the backtick that opens it.
std::string_view last_word(std::string_view text) {
  if (std::ranges::count(text, '`') % 2 == 1) return text.substr(text.rfind('`'));
  const auto in_word = [](char c) {
    return !detail::is_ascii(c) || detail::is_ascii_letter(c) || detail::is_digit(c) || c == '_' || c == '$';
  };
  return text.substr(static_cast<std::size_t>(text.rend() - std::find_if_not(text.rbegin(), text.rend(), in_word)));
}

// The terminal then brackets pasted text, whose tabs are not requests for completion.
void ask_for_paste_marks(bool on) {
  if (isatty(STDERR_FILENO) != 0 && detail::environment_variable("TERM").value_or("dumb") != "dumb")
    std::fputs(on ? "\033[?2004h" : "\033[?2004l", stderr);
}

}  // namespace

struct LineEditor::State : LibEdit {
  static State& of(EditLine* editor) {
    static const auto get = LibEdit().el_get;
    void* state = nullptr;
    get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static char* current_prompt(EditLine* editor) { return of(editor).prompt.data(); }

  template <bool Starts>
  static unsigned char mark_paste(EditLine* editor, int /*key*/) {
    of(editor).pasting = Starts;
    return CC_NORM;
  }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    const State& state = of(editor);
    const LineInfo* line = state.el_line(editor);
    const std::string before(line->buffer, line->cursor);
    const std::string_view typed = last_word(before);
    if (state.pasting || std::ranges::count(before, '\'') % 2 == 1)
      return state.el_insertstr(editor, "\t") == 0 ? CC_REFRESH : CC_ERROR;
    // A tab that indents is not a request.
    if (detail::trim(before).empty() || before.ends_with("  "))
      return state.el_insertstr(editor, "  ") == 0 ? CC_REFRESH : CC_ERROR;
    const std::vector<std::string> words = state.completer(before);
    if (words.empty()) return CC_ERROR;
    const std::string start = common_start(words);
    if (words.size() > 1 && start.size() <= typed.size()) {
      fmt::print(stderr, "\n{}\n", detail::printable(fmt::format("{}", fmt::join(words, "  "))));
      return CC_REDISPLAY;
    }
    state.el_deletestr(editor, static_cast<int>(std::ranges::count_if(typed, std::not_fn(is_continuation))));
    state.el_insertstr(editor, start.c_str());
    return CC_REFRESH;
  }

  std::unique_ptr<History, void (*)(History*)> load_history() const {
    std::unique_ptr<History, void (*)(History*)> loaded(history_init(), history_end);
    HistEvent event;
    history(loaded.get(), &event, H_SETSIZE, history_entries);
    history(loaded.get(), &event, H_SETUNIQUE, 1);
    history(loaded.get(), &event, H_LOAD, history_file.c_str());
    return loaded;
  }

  std::filesystem::path history_file;
  Completer completer;
  std::string prompt;
  bool pasting = false;
  std::unique_ptr<History, void (*)(History*)> entries{nullptr, history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor{nullptr, el_end};
};

LineEditor::LineEditor(std::filesystem::path history_file, Completer completer) : state_(std::make_unique<State>()) {
  // SQL is UTF-8 here whatever the locale says, and libedit drops what its locale cannot decode.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  State& state = *state_;
  state.history_file = std::move(history_file);
  state.completer = std::move(completer);
  state.entries = state.load_history();
  state.editor.reset(state.el_init("hivelink", stdin, stderr, stderr));
  EditLine* editor = state.editor.get();
  state.el_set(editor, EL_CLIENTDATA, &state);
  state.el_set(editor, EL_EDITOR, "emacs");
  state.el_set(editor, EL_SIGNAL, 1);
  state.el_set(editor, EL_PROMPT, &State::current_prompt);
  state.el_set(editor, EL_HIST, state.history, state.entries.get());
  state.el_set(editor, EL_ADDFN, "complete", "Complete a word", &State::complete);
  state.el_set(editor, EL_BIND, "^I", "complete", nullptr);
  state.el_set(editor, EL_ADDFN, "paste-start", "", &State::mark_paste<true>);
  state.el_set(editor, EL_BIND, "\\e[200~", "paste-start", nullptr);
  state.el_set(editor, EL_ADDFN, "paste-end", "", &State::mark_paste<false>);
  state.el_set(editor, EL_BIND, "\\e[201~", "paste-end", nullptr);
  state.el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  state.el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  state.el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);

  // With a handler, and no SA_RESTART, Ctrl-C ends the read and not the process.
  struct sigaction action{};
  action.sa_handler = [](int) {};
  sigaction(SIGINT, &action, nullptr);
}

LineEditor::~LineEditor() { std::signal(SIGINT, SIG_DFL); }

LineEditor::Line LineEditor::read(std::string prompt) {
  state_->prompt = std::move(prompt);
  int count = 0;
  ask_for_paste_marks(true);
  const char* const text = state_->el_gets(state_->editor.get(), &count);
  const Ending ending = count < 0 && errno == EINTR ? Ending::interrupt : Ending::end_of_input;
  ask_for_paste_marks(false);
  if (text != nullptr) return {text};
  state_->pasting = false;
  std::fputc('\n', stderr);
  return {.ending = ending};
}

void LineEditor::remember(const std::string& entry, Keep keep) {
  State& state = *state_;
  HistEvent event;
  state.history(state.entries.get(), &event, H_ENTER, entry.c_str());
  if (keep == Keep::in_memory) return;
  // The file is read again, as another shell may have added to it. libedit makes it private.
  const auto saved = state.load_history();
  state.history(saved.get(), &event, H_ENTER, entry.c_str());
  std::error_code no_history_then;
  std::filesystem::create_directories(state.history_file.parent_path(), no_history_then);
  state.history(saved.get(), &event, H_SAVE, state.history_file.c_str());
}

}  // namespace hivelink::cli

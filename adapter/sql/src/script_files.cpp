#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "hivelink/detail/lexer.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/scripts.hpp"

namespace hivelink {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> scripts_below(const std::string& folder) {
  std::vector<std::string> files;
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
      // Hidden files are editors' copies and version control's own.
      if (entry->path().filename().native().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_directory() && entry->is_symlink()) {
        throw IoError(fmt::format("{} is a link to a folder", entry->path().string()), "name it on the command line");
      } else if (!entry->is_directory() && detail::iequals(entry->path().extension().native(), ".sql")) {
        files.push_back(entry->path().string());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw IoError(fmt::format("cannot read {}: {}", folder, error.code().message()));
  }
  if (files.empty()) throw IoError(fmt::format("there is no .sql file in {}", folder));
  std::ranges::sort(files);
  return files;
}

}  // namespace

Location locate(const Origin& origin, std::string_view column, std::span<const Source> scripts) {
  const auto script = std::ranges::find(scripts, origin.file, &Source::name);
  if (script == scripts.end()) return {.file = origin.file, .line = origin.line};
  const auto after = [&](const detail::Token& token) {
    return detail::lex(script->text(), token.offset + token.text.size(), Dialect::flink);
  };
  const detail::Token first = after({.offset = origin.offset});
  int depth = 0;
  for (detail::Token token = first; token.kind != detail::TokenKind::end; token = after(token)) {
    if (token.text == "(" || token.text == "<") ++depth;
    if (token.text == ")" || token.text == ">") --depth;
    if (depth != 1 || (token.text != "(" && token.text != ",")) continue;
    const detail::Token name = after(token);
    if (detail::identifier_value(name) == column) return script->locate(after(name).span());
  }
  return script->locate(first.span());
}

std::vector<Source> read_scripts(std::span<const std::string> paths, std::vector<Error>* errors) {
  std::vector<Source> scripts;
  const auto guarded = [&](const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      if (errors == nullptr) throw;
      errors->push_back(error);
    }
  };
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    guarded([&] {
      std::error_code not_a_folder;
      for (const std::string& file : fs::is_directory(path, not_a_folder) ? scripts_below(path) : std::vector{path}) {
        if (seen.insert(fs::path(file).lexically_normal()).second)
          guarded([&] { scripts.push_back(Source::read(file)); });
      }
    });
  }
  return scripts;
}

}  // namespace hivelink

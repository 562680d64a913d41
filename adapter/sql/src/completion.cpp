#include "completion.hpp"

#include <set>

namespace hivelink::sql {
namespace {

using detail::Token;
using detail::TokenKind;

constexpr std::string_view keywords =
    "ADD AFTER ALTER ARRAY AS BIGINT BOOLEAN BY BYTES CASCADE CATALOG CATALOGS CHAR COLUMNS COMMENT CONSTRAINT CREATE "
    "CURRENT DATABASE DATABASES DATE DECIMAL DESCRIBE DOUBLE DROP ENFORCED EXCLUDING EXISTS EXIT EXTERNAL FIRST FLOAT "
    "FOR FORMATTED FROM FUNCTION FUNCTIONS HELP IF INCLUDING INT INTERVAL KEY LANGUAGE LIKE LOCATION MAP METADATA "
    "MODIFY NOT NULL OVERWRITING PARTITION PARTITIONED PARTITIONS PRIMARY QUIT RENAME RESET ROW SELECT SET SHOW "
    "SMALLINT STORED STRING TABLE TABLES TBLPROPERTIES TEMPORARY TIME TIMESTAMP TIMESTAMP_LTZ TINYINT TO USE VARCHAR "
    "VIEW VIEWS VIRTUAL WATERMARK WHERE WITH";

bool is_any(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return detail::iequals(token.text, word); });
}

std::string as_typed(const std::string& name) {
  const Token token = detail::lex(name, 0, Dialect::flink);
  const bool bare = token.kind == TokenKind::word && token.text == name && !detail::is_reserved_word(token);
  return bare ? name : detail::quote_identifier(name);
}

class Names {
 public:
  explicit Names(Workspace& workspace) : workspace_(workspace) {}

  void catalogs() {
    for (const auto& entry : *workspace_.catalogs) found.push_back(entry.first);
  }
  void databases(const std::string& catalog) {
    add([&] { return workspace_.catalog(catalog).list_databases(); });
  }
  void tables(std::span<const std::string> database_parts) {
    add([&] {
      const FullName database = workspace_.database_name(database_parts);
      auto names = workspace_.catalog(database.catalog).list_tables(database.path.database);
      for (const auto& entry : workspace_.temporary_tables) {
        const FullName& name = entry.first;
        if (name.catalog == database.catalog && name.path.database == database.path.database)
          names.push_back(name.path.name);
      }
      return names;
    });
  }
  void columns(std::span<const std::string> table_parts) {
    add([&] {
      std::vector<std::string> names;
      for (const Column& column : workspace_.table(workspace_.object_name(table_parts)).columns) {
        names.push_back(column.name);
      }
      return names;
    });
  }

  std::vector<std::string> found;

 private:
  // Half-typed names are often wrong, and the statement will report an unreachable catalog.
  void add(const std::function<std::vector<std::string>()>& list) {
    try {
      std::ranges::move(list(), std::back_inserter(found));
    } catch (const Error&) {
      return;
    }
  }

  Workspace& workspace_;
};

// The tokens of the last statement in `text`.
std::vector<Token> last_statement(std::string_view text, Dialect dialect) {
  std::vector<Token> tokens;
  for (Token token = detail::lex(text, 0, dialect); !token.text.empty();
       token = detail::lex(text, token.offset + token.text.size(), dialect)) {
    token.kind == TokenKind::end ? tokens.clear() : tokens.push_back(token);
  }
  return tokens;
}

// Takes `a.b.` off the end.
std::vector<std::string> take_qualifier(std::vector<Token>& tokens) {
  std::vector<std::string> parts;
  while (tokens.size() > 1 && tokens.back().text == "." && tokens[tokens.size() - 2].is_name()) {
    parts.insert(parts.begin(), detail::identifier_value(tokens[tokens.size() - 2]));
    tokens.resize(tokens.size() - 2);
  }
  return parts;
}

std::vector<std::string> names_after(std::vector<Token>& tokens, Workspace& workspace) {
  Names names(workspace);
  const std::vector<std::string> qualifier = take_qualifier(tokens);
  if (tokens.empty() || qualifier.size() > 2) return {};
  const Token& before = tokens.back();
  if (!qualifier.empty()) {
    if (qualifier.size() == 1) names.databases(qualifier[0]);
    names.tables(qualifier);
  } else if (is_any(before, {"CATALOG"})) {
    names.catalogs();
  } else if (is_any(before, {"USE", "DATABASE"})) {
    names.databases(workspace.current_catalog);
  } else if (is_any(before, {"TABLE", "VIEW", "DESCRIBE", "DESC", "FORMATTED", "FROM", "IN", "JOIN", "LIKE", "EXISTS",
                             "PARTITIONS", "TBLPROPERTIES"})) {
    names.tables({});
    names.databases(workspace.current_catalog);
    names.catalogs();
  } else if (tokens.size() > 3 && is_any(tokens[0], {"ALTER"}) && is_any(tokens[1], {"TABLE"})) {
    std::vector<std::string> table;
    for (std::size_t i = 2; i < tokens.size() && table.size() < 3 && (i == 2 || tokens[i - 1].text == "."); i += 2) {
      table.push_back(detail::identifier_value(tokens[i]));
    }
    names.columns(table);
  }
  return std::move(names.found);
}

}  // namespace

std::vector<std::string> complete(std::string_view text, Workspace& workspace) {
  std::vector<Token> tokens = last_statement(text, workspace.dialect());
  std::string_view typed;
  if (!tokens.empty() && tokens.back().offset + tokens.back().text.size() == text.size()) {
    const Token last = tokens.back();
    const bool open_name = last.kind == TokenKind::invalid && last.text.starts_with('`');
    if (last.kind == TokenKind::invalid && !open_name) return {};
    if (last.kind == TokenKind::word || open_name) {
      typed = last.text.substr(open_name ? 1 : 0);
      tokens.pop_back();
    }
  }
  const auto starts_right = [&](std::string_view word) { return detail::iequals(word.substr(0, typed.size()), typed); };
  const bool qualified = !tokens.empty() && tokens.back().text == ".";

  std::set<std::string> matches;
  for (const std::string& name : names_after(tokens, workspace)) {
    if (starts_right(name)) matches.insert(as_typed(name));
  }
  if (matches.empty() && !qualified) {
    const bool lower = !typed.empty() && typed[0] != detail::ascii_upper(typed[0]);
    for (const std::string_view word : detail::split(keywords, ' ')) {
      if (starts_right(word)) matches.insert(lower ? detail::to_lower(word) : std::string(word));
    }
  }
  return {matches.begin(), matches.end()};
}

}  // namespace hivelink::sql

bool hivelink::is_unfinished(std::string_view text, Dialect dialect) {
  return !sql::last_statement(text, dialect).empty();
}

#include "job_names.hpp"

#include <set>

#include "hivelink/detail/token_cursor.hpp"

namespace hivelink::sql {
namespace {

using detail::TokenCursor;

std::vector<std::string> name(TokenCursor& in) {
  std::vector<std::string> parts{identifier_value(in.next())};
  while (parts.size() < 3 && in.accept(".") && in.peek().is_name()) parts.push_back(identifier_value(in.next()));
  return parts;
}

// By Flink's reserved words, as Hive's dialect has none here.
bool at_name(const TokenCursor& in) {
  return in.peek().is_name() && (in.at(".", 1) || !detail::is_reserved_word(in.peek()));
}

// `a, b AS x, c y`
void table_list(TokenCursor& in, JobNames& names) {
  in.accept_all({"IF", "NOT", "EXISTS"});
  while (at_name(in)) {
    names.tables.push_back(name(in));
    if (in.accept("AS") ? at_name(in) : at_name(in) && in.at(",", 1)) in.next();
    if (!in.accept(",")) return;
  }
}

}  // namespace

JobNames names_in_job(const Statement& job, const Source& script) {
  JobNames names;
  std::set<std::vector<std::string>> own_tables;
  // For each open parenthesis, whether it is that of a function whose arguments have a FROM.
  std::vector<bool> in_function{false};
  for (TokenCursor in(script, job.dialect, job.span.offset); !in.at_end();) {
    const bool takes_from =
        in.at("EXTRACT") || in.at("TRIM") || in.at("SUBSTRING") || in.at("OVERLAY") || in.at("POSITION");
    if (in.at("(", takes_from ? 1 : 0)) {
      if (takes_from) in.next();
      in.next();
      in_function.push_back(takes_from);
    } else if (in.accept(")")) {
      if (in_function.size() > 1) in_function.pop_back();
    } else if (in.accept_all({"DISTINCT", "FROM"})) {
      continue;
    } else if ((!in_function.back() && in.accept("FROM")) || in.accept("JOIN") || in.accept("INTO") ||
               in.accept("OVERWRITE") || in.accept("TABLE") || in.accept("UPDATE")) {
      table_list(in, names);
    } else if (!at_name(in)) {
      in.next();
    } else if (std::vector<std::string> parts = name(in); in.at("(")) {
      names.functions.push_back(std::move(parts));
    } else if (in.at("AS") && in.at("(", 1)) {
      own_tables.insert(std::move(parts));
    }
  }
  std::erase_if(names.tables, [&](const auto& table) { return own_tables.contains(table); });
  return names;
}

}  // namespace hivelink::sql

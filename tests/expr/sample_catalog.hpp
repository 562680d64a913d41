#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>

#include "hivelink/detail/expression.hpp"
#include "hivelink/detail/type_parser.hpp"

namespace hivelink::test {

/// The tables of schema.sql in `hive`.`db`, with the user's function Twice.
class SampleCatalog : public detail::NameResolver, public detail::ColumnScope {
 public:
  SampleCatalog() {
    const Source schema = Source::read(HIVELINK_SOURCE_DIR "/tests/expr/schema.sql");
    detail::TokenCursor in(schema);
    while (in.accept_all({"CREATE", "TABLE"})) {
      Table& table = tables_[in.identifier("a table")];
      while (in.accept("(") || in.accept(",")) {
        if (in.accept_all({"WATERMARK", "FOR"})) {
          table.watermark = {in.identifier("a column")};
          break;
        }
        std::string name = in.identifier("a column");
        table.columns.push_back({std::move(name), detail::parse_type(in, detail::TypeSyntax::ddl)});
      }
      in.next_statement(Dialect::flink);
    }
  }

  /// A computed column, or a watermark if the text starts with "WATERMARK FOR column AS".
  detail::ResolvedExpression expression(const std::string& text) {
    const Source source("test.sql", text);
    detail::TokenCursor in(source);
    const Column* rowtime = nullptr;
    if (in.accept_all({"WATERMARK", "FOR"})) {
      rowtime = find(in.identifier("a column"));
      in.expect("AS");
    }
    const auto tree = detail::parse_expression(in);
    in.expect_end();
    return rowtime != nullptr ? detail::resolve_watermark_expression(*tree, source, *this, *this, *rowtime)
                              : detail::resolve_column_expression(*tree, source, *this, *this);
  }

  detail::ResolvedQuery view(const std::string& text) {
    const Source source("test.sql", text);
    detail::TokenCursor in(source);
    return detail::resolve_query(*detail::parse_query(in), source, *this);
  }

  /// In the form of flink/AskFlink.java.
  std::string answer(const std::string& text) {
    try {
      if (!text.starts_with("SELECT ")) {
        const auto [sql, type] = expression(text);
        return sql + "\t" + to_string(type, TypeStyle::stored);
      }
      const detail::ResolvedQuery query = view(text);
      Table stored{.columns = query.columns, .view = query.text};
      validate(stored);
      std::string columns;
      for (const Column& column : query.columns) {
        columns +=
            fmt::format("{}{} {}", columns.empty() ? "" : ", ", column.name, to_string(column.type, TypeStyle::stored));
      }
      return fmt::format("{}\t{}\t{}", query.text.original, query.text.expanded, columns);
    } catch (const Error& error) {
      return fmt::format("!\t{}", error.what());
    }
  }

  std::string temporary_system_function;

  std::optional<std::vector<std::string>> find_function(std::span<const std::string> name) override {
    if (hides_builtin(name.back())) return std::vector{name.back()};
    if (!detail::iequals(name.back(), "twice")) return std::nullopt;
    return std::vector<std::string>{"hive", "db", name.back()};
  }

  bool hides_builtin(const std::string& name) override { return name == temporary_system_function; }

  std::optional<FoundTable> find_table(std::span<const std::string> name) override {
    const auto found = tables_.find(name.back());
    if (found == tables_.end()) return std::nullopt;
    return FoundTable{{"hive", "db", name.back()}, found->second};
  }

  [[nodiscard]] const Column* find(std::string_view name) const override {
    return tables_.at("samples").find_column(name);
  }

  [[nodiscard]] std::vector<std::string> names() const override {
    std::vector<std::string> names;
    for (const Column& column : tables_.at("samples").columns) names.push_back(column.name);
    return names;
  }

 private:
  std::map<std::string, Table> tables_;
};

/// The answer files write a line break as a pilcrow.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace hivelink::test

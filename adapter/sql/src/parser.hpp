#pragma once

#include <optional>

#include "clauses.hpp"

namespace hivelink::sql {

/// Reads a script a statement at a time, following its changes of dialect.
class Parser {
 public:
  struct Options {
    Dialect dialect = Dialect::flink;
    /// The one that RESET returns to.
    Dialect default_dialect = Dialect::flink;
    Variables variables = Variables::keep;
    WarningHandler warn;
  };

  Parser(const Source& script, Options options);

  /// Nothing at the end of the script. After an exception it goes on with the next statement.
  std::optional<Statement> next();

 private:
  Action action(Statement& statement);
  Action create(Statement& statement);
  Action alter(Statement& statement);
  Action drop(Statement& statement);
  Action set();
  Action reset();

  Clauses in_;
  Dialect dialect_;
  Dialect default_dialect_;
  bool started_ = false;
};

/// The dialect that a value of `table.sql-dialect` names.
std::optional<Dialect> dialect_named(std::string_view value);

}  // namespace hivelink::sql

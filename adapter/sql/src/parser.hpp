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

  /// Moves to the next statement, also after an exception. False at the end of the script.
  bool advance();
  /// Reads the statement that `advance` moved to.
  Statement statement();

  /// A statement as it was before it was executed. Its warnings are not repeated.
  static Statement again(const Statement& statement, const Source& script, Variables variables);

 private:
  struct Head {
    Name subject;
    Lifetime lifetime = Lifetime::permanent;
  };

  Parser(const Source& script, const Statement& statement, Variables variables);

  Action action(Head& head);
  Action create(Head& head);
  Action alter(Head& head);
  Action drop(Head& head);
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

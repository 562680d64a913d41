#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/catalog_factory.hpp"
#include "hivelink/result.hpp"
#include "hivelink/secrets.hpp"
#include "hivelink/source.hpp"

namespace hivelink {

enum class Tenure { fixed, provisional };

struct SessionOptions {
  /// What CREATE CATALOG can make; see builtin_catalog_types().
  CatalogTypes catalog_types;
  Dialect dialect = Dialect::flink;
  /// Whether results show passwords and the like.
  Secrets secrets = Secrets::mask;
  WarningHandler warn;
};

/// Runs Flink SQL's catalog statements. It starts in `default_catalog`, which is in memory. For one thread at a time.
///
/// `${env:NAME}` in an option's value is filled in from the environment.
class Session {
 public:
  explicit Session(SessionOptions options = {});
  ~Session();
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;

  /// A provisional catalog gives way to a CREATE CATALOG of its name.
  /// @throws CatalogAlreadyExists
  void register_catalog(const std::string& name, std::shared_ptr<Catalog> catalog, Tenure tenure = Tenure::fixed);
  /// As CREATE CATALOG.
  void create_catalog(const std::string& name, const Properties& options);
  /// @throws CatalogNotFound
  [[nodiscard]] std::shared_ptr<Catalog> catalog(const std::string& name) const;
  /// Moves to that catalog's default database, without connecting to it.
  void use_catalog(const std::string& name);
  /// @throws DatabaseNotFound
  void use_database(const std::string& name);
  [[nodiscard]] const std::string& current_catalog() const;
  [[nodiscard]] const std::string& current_database() const;
  [[nodiscard]] Dialect dialect() const;

  /// Parses the whole script, so that a syntax error or a query anywhere in it stores nothing. Then runs its statements
  /// in order, up to the first that fails. Errors carry their place in `script`.
  void run(const Source& script, const std::function<void(const Result&)>& on_result = {});
  /// Runs one or more statements and returns the last result.
  Result execute(std::string sql);

  /// Gives a catalog's warning the place of the running statement, or of the column that it is about.
  [[nodiscard]] Diagnostic locate(Diagnostic diagnostic) const;

  /// The keywords and names that could complete the last word of `text`, each in full.
  [[nodiscard]] std::vector<std::string> completions(std::string_view text) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// True if `text` holds a statement that no semicolon has ended yet: a shell should read on.
[[nodiscard]] bool is_unfinished(std::string_view text, Dialect dialect);

}  // namespace hivelink

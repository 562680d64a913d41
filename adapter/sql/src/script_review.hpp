#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "hivelink/scripts.hpp"
#include "table_resolver.hpp"

namespace hivelink::sql {

/// Gives the diagnostic the statement's place, without its text, and hands it over if anyone listens.
void tell(const WarningHandler& handler, const Source& script, const Statement& statement, Diagnostic diagnostic);

/// Says what is wrong with scripts taken together. In each call, `path` is the statement's subject.
class ScriptReview {
 public:
  /// All must outlive it.
  ScriptReview(std::span<const Source> scripts, const ScriptOptions& options, const Definitions& defined)
      : scripts_(scripts), options_(options), defined_(defined) {}

  /// For a statement about a permanent object, before its origin is recorded.
  void after_write(const Statement& statement, const ObjectPath& path, const Context& context);
  void after_no_change(const Statement& statement, const ObjectPath& path, const Context& context) const;
  /// Warns of each view that later statements have left unreadable.
  void at_end(std::shared_ptr<Catalogs> catalogs) const;

  /// Gives a hint to a failure that other statements, or their absence, explain.
  void explain(Error& error, const Statement& statement, const ObjectPath& path, const Context& context);
  /// Without a metastore, nothing is known of an object that a keep line names, nor of those that rest on it.
  /// True, after a note, if the statement failed for want of one.
  bool excuse(const Statement& statement, const ObjectPath& path, const Context& context);

 private:
  /// `file:line` of the statement that created the table or view, if that is in another script.
  [[nodiscard]] std::optional<std::string> created_elsewhere(const ObjectPath& path, const Source& script) const;
  [[nodiscard]] bool misses_kept_table(const Workspace& workspace);

  std::span<const Source> scripts_;
  const ScriptOptions& options_;
  const Definitions& defined_;
  std::set<ObjectPath> changed_;  // Tables and views that were altered, renamed or dropped.
  std::optional<std::set<ObjectPath>> kept_;
};

}  // namespace hivelink::sql

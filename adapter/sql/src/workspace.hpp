#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "hivelink/catalog.hpp"
#include "hivelink/detail/expression.hpp"
#include "hivelink/session.hpp"
#include "statement.hpp"

namespace hivelink::sql {

inline constexpr std::string_view default_catalog_name = "default_catalog";

struct CatalogEntry {
  std::shared_ptr<Catalog> catalog;
  std::string default_database;
  Properties options;  ///< Empty for a catalog that was registered from code.
  std::string comment;
  Tenure tenure = Tenure::fixed;
};

using Catalogs = std::map<std::string, CatalogEntry, std::less<>>;

/// A table, view or function, or with an empty `path.name` a database; spelt as its catalog stores it.
struct FullName {
  std::string catalog;
  ObjectPath path;

  friend auto operator<=>(const FullName&, const FullName&) = default;
};

/// A set of catalogs with only `default_catalog` in it.
std::shared_ptr<Catalogs> default_catalogs();

/// What a session's statements see: its catalogs, its place among them, its temporary objects and its settings.
struct Workspace : detail::NameResolver {
  Workspace(std::shared_ptr<Catalogs> all, Dialect initial_dialect);

  /// @throws CatalogNotFound
  [[nodiscard]] CatalogEntry& entry(std::string_view name) const;
  [[nodiscard]] Catalog& catalog(std::string_view name) const { return *entry(name).catalog; }
  void use_catalog(const std::string& name);
  /// @throws DatabaseNotFound
  void use_database(std::span<const std::string> parts);

  /// Each completes a name from the current catalog and database.
  /// @throws CatalogNotFound
  [[nodiscard]] FullName database_name(std::span<const std::string> parts) const;
  [[nodiscard]] FullName object_name(std::span<const std::string> parts) const;
  /// Functions ignore case in every catalog.
  [[nodiscard]] FullName function_name(std::span<const std::string> parts) const;

  /// A temporary table hides a permanent one.
  /// @throws TableNotFound
  [[nodiscard]] Table table(const FullName& name);

  [[nodiscard]] std::optional<std::vector<std::string>> find_function(std::span<const std::string> name) override;
  [[nodiscard]] bool hides_builtin(const std::string& name) override;
  [[nodiscard]] std::optional<FoundTable> find_table(std::span<const std::string> name) override;

  [[nodiscard]] Dialect dialect() const;

  std::shared_ptr<Catalogs> catalogs;
  std::string current_catalog;
  std::string current_database;
  std::map<FullName, Table> temporary_tables;
  /// A temporary system function has no catalog and no database.
  std::map<FullName, Function> temporary_functions;
  Properties settings;
  Dialect default_dialect;

  /// What `stand_in` lacks is looked for in `behind`, if that is set.
  const Catalog* stand_in = nullptr;
  const Catalog* behind = nullptr;
  /// Set whenever a table or function is not found.
  bool missed = false;
  std::optional<FullName> missed_table;
  /// The latest temporary table or function that a query or an expression named.
  std::optional<FullName> temporary_used;

 private:
  [[nodiscard]] const Catalog* fallback_for(const Catalog& catalog) const {
    return &catalog == stand_in ? behind : nullptr;
  }
};

}  // namespace hivelink::sql

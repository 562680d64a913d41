#include "workspace.hpp"

#include <fmt/core.h>

#include "hivelink/detail/catalog_errors.hpp"
#include "hivelink/detail/map_keys.hpp"
#include "hivelink/in_memory_catalog.hpp"
#include "parser.hpp"

namespace hivelink::sql {

std::shared_ptr<Catalogs> default_catalogs() {
  const std::string database = "default_database";
  auto catalogs = std::make_shared<Catalogs>();
  catalogs->emplace(default_catalog_name, CatalogEntry{.catalog = std::make_shared<InMemoryCatalog>(database),
                                                       .default_database = database,
                                                       .options = {{"type", "generic_in_memory"}}});
  return catalogs;
}

Workspace::Workspace(std::shared_ptr<Catalogs> all, Dialect initial_dialect)
    : catalogs(std::move(all)), default_dialect(initial_dialect) {}

CatalogEntry& Workspace::entry(std::string_view name) const {
  if (const auto found = catalogs->find(name); found != catalogs->end()) return found->second;
  throw CatalogNotFound(fmt::format("catalog {} does not exist", detail::quote_identifier(name)),
                        detail::suggest(name, detail::keys_of(*catalogs)));
}

void Workspace::use_catalog(const std::string& name) {
  current_database = entry(name).default_database;
  current_catalog = name;
}

void Workspace::use_database(std::span<const std::string> parts) {
  FullName name = database_name(parts);
  if (!catalog(name.catalog).database_exists(name.path.database)) throw detail::no_database(name.path.database);
  current_catalog = std::move(name.catalog);
  current_database = std::move(name.path.database);
}

FullName Workspace::database_name(std::span<const std::string> parts) const {
  const std::string& name = parts.size() == 2 ? parts[0] : current_catalog;
  return {name, {.database = catalog(name).fold_name(parts.empty() ? current_database : parts.back())}};
}

FullName Workspace::object_name(std::span<const std::string> parts) const {
  const std::string& name = parts.size() == 3 ? parts[0] : current_catalog;
  const Catalog& home = catalog(name);
  return {name, {home.fold_name(parts.size() == 1 ? current_database : parts.end()[-2]), home.fold_name(parts.back())}};
}

FullName Workspace::function_name(std::span<const std::string> parts) const {
  FullName name = object_name(parts);
  name.path.name = detail::to_lower(name.path.name);
  return name;
}

Table Workspace::table(const FullName& name) {
  if (const auto temporary = temporary_tables.find(name); temporary != temporary_tables.end()) return temporary->second;
  const Catalog& home = catalog(name.catalog);
  try {
    return home.get_table(name.path);
  } catch (const TableNotFound&) {
    missed = true;
    missed_table = name;
    const Catalog* fallback = fallback_for(home);
    if (fallback == nullptr) throw;
    Table found = fallback->get_table(name.path);
    missed_table.reset();
    return found;
  }
}

bool Workspace::hides_builtin(const std::string& name) {
  return !temporary_functions.empty() && temporary_functions.contains({.path = {.name = detail::to_lower(name)}});
}

std::optional<std::vector<std::string>> Workspace::find_function(std::span<const std::string> name) {
  if (name.size() == 1 && hides_builtin(name[0])) return std::vector{name[0]};
  if (name.size() < 3 || (name.size() == 3 && catalogs->contains(name[0]))) {
    const FullName full = function_name(name);
    const Catalog& home = catalog(full.catalog);
    const Catalog* fallback = fallback_for(home);
    if (temporary_functions.contains(full)) temporary_used = full;
    if (temporary_functions.contains(full) || home.function_exists(full.path) ||
        (fallback != nullptr && fallback->function_exists(full.path))) {
      return std::vector{full.catalog, name.size() > 1 ? name[name.size() - 2] : full.path.database, name.back()};
    }
  }
  missed = true;
  return std::nullopt;
}

std::optional<detail::NameResolver::FoundTable> Workspace::find_table(std::span<const std::string> name) {
  if (name.size() > 3 || (name.size() == 3 && !catalogs->contains(name[0]))) {
    missed = true;
    return std::nullopt;
  }
  const FullName full = object_name(name);
  if (temporary_tables.contains(full)) temporary_used = full;
  try {
    return FoundTable{{full.catalog, name.size() > 1 ? name[name.size() - 2] : full.path.database, name.back()},
                      table(full)};
  } catch (const TableNotFound&) {
    return std::nullopt;
  }
}

Dialect Workspace::dialect() const {
  const auto set = settings.find(dialect_key);
  return set == settings.end() ? default_dialect : dialect_named(set->second).value_or(default_dialect);
}

}  // namespace hivelink::sql

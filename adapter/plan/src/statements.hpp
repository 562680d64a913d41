#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hivelink/ddl.hpp"
#include "hivelink/plan.hpp"

// Stored tables as statements that hivelink can run, and what running them gives.
namespace hivelink::plan {

/// A CREATE statement with its semicolon, between two SETs if it needs Hive's dialect.
[[nodiscard]] std::string table_script(const ObjectPath& path, const Table& table, const DdlOptions& options = {});

/// The table without what a server or Flink added to its declaration.
[[nodiscard]] Table tidied(Table table);

/// Runs statements for stored tables offline, against the other objects of their catalog. Thread-safe.
class Redeclarer {
 public:
  struct Outcome {
    Table written;  ///< To print: the tidied table, with a CAST around each call of a user's function.
    Table result;   ///< What its statement stores.
  };

  Redeclarer(const Catalog& catalog, std::string catalog_name);

  /// @throws Error if hivelink refuses the statement.
  [[nodiscard]] Outcome redeclare(const ObjectPath& path, const Table& live) const;

  /// What `live` must become to be as `wanted`. Both are of one kind.
  [[nodiscard]] Table target(const ObjectPath& path, Table wanted, const Table& live) const;

 private:
  [[nodiscard]] Table result_of(const ObjectPath& path, const Table& written) const;

  ScriptOptions options_;
};

/// Shows scripts the tables and functions of a catalog.
class CatalogWindow : public Catalog {
 public:
  explicit CatalogWindow(const Catalog& catalog) : catalog_(catalog) {}

  [[nodiscard]] std::string default_database() const override { return catalog_.default_database(); }
  [[nodiscard]] std::vector<std::string> list_databases() const override { return catalog_.list_databases(); }
  [[nodiscard]] bool database_exists(const std::string& name) const override { return catalog_.database_exists(name); }
  [[nodiscard]] std::vector<std::string> list_tables(const std::string& database) const override {
    return catalog_.list_tables(database);
  }
  [[nodiscard]] Table get_table(const ObjectPath& path) const override { return catalog_.get_table(path); }
  [[nodiscard]] Function get_function(const ObjectPath& path) const override { return catalog_.get_function(path); }

 private:
  const Catalog& catalog_;
};

/// True for an error about the metastore or the call, which says nothing about a statement.
[[nodiscard]] bool is_call_failure(const Error& error);

/// The comment line that spares an object from pruning.
[[nodiscard]] std::string keep_line(ObjectType type, const ObjectPath& path);

/// For each view, the length of the longest chain of these views that it reads.
[[nodiscard]] std::map<ObjectPath, std::size_t> view_depths(const std::map<ObjectPath, std::string>& queries);

}  // namespace hivelink::plan

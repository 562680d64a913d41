#pragma once

#include <memory>
#include <string>

#include "hivelink/catalog.hpp"

namespace hivelink {

struct JdbcOptions {
  /// `jdbc:postgresql://HOST:PORT`, `jdbc:mysql://HOST:PORT` or `jdbc:mariadb://HOST:PORT`. A database and the
  /// driver's parameters may follow; those for TLS are obeyed or refused.
  std::string base_url;
  std::string username;
  std::string password;
  /// May be empty if `base_url` names a database.
  std::string default_database;
};

/// A read-only view of a PostgreSQL, MySQL or MariaDB server, whose tables read as Flink's `jdbc` tables.
/// Connects at once. A PostgreSQL table is named `schema.table`, or `table` alone in the schema `public`.
/// @throws InvalidArgument, ConnectionError, AuthenticationError, DatabaseNotFound
/// @throws ConfigError if libpq or MariaDB Connector/C, whichever is needed, is not installed.
[[nodiscard]] std::shared_ptr<Catalog> open_jdbc_catalog(const JdbcOptions& options);

}  // namespace hivelink

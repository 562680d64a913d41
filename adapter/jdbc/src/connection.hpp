#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "jdbc_url.hpp"

namespace hivelink::jdbc {

/// NULL reads as an empty string.
using Row = std::vector<std::string>;

/// One session with a database server. For one thread at a time.
class Connection {
 public:
  virtual ~Connection() = default;

  /// `sql` is a literal of ours; whatever a user wrote goes in `parameters`.
  /// @throws MetastoreError if the server refuses; ConnectionError or Cancelled, after which the session is unusable.
  virtual std::vector<Row> query(const char* sql, const std::vector<std::string>& parameters) = 0;
};

struct Login {
  Address address;
  Tls tls;
  std::string user;
  std::string password;
  std::string database;
};

/// @throws ConnectionError, AuthenticationError, DatabaseNotFound, ConfigError, Cancelled
[[nodiscard]] std::unique_ptr<Connection> connect_postgres(const Login& login);
[[nodiscard]] std::unique_ptr<Connection> connect_mysql(const Login& login);

inline constexpr std::chrono::seconds connect_timeout{8};
inline constexpr std::chrono::seconds query_timeout{120};

/// Waits for poll's `events`. False if `deadline` passed, or this thread's CallScope says that work must end.
[[nodiscard]] bool wait_for_socket(int socket, short events, std::chrono::steady_clock::time_point deadline) noexcept;

}  // namespace hivelink::jdbc

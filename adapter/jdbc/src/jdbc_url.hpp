#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hivelink::jdbc {

enum class Vendor { postgres, mysql };

/// In rising order of strictness.
enum class TlsMode { disabled, preferred, required, verify_ca, verify_identity };

struct Address {
  std::string host;
  std::uint16_t port = 0;
};

struct Tls {
  TlsMode mode = TlsMode::preferred;
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
  std::string key_password;
  std::string versions;  ///< MySQL's comma list, such as TLSv1.2,TLSv1.3.
};

/// What a JDBC URL says, in terms that the C client libraries have too.
struct JdbcUrl {
  Vendor vendor = Vendor::postgres;
  std::vector<Address> addresses;
  std::string database;
  Tls tls;
  bool tinyint1_is_boolean = true;

  std::string before_database;  ///< As written, with the slash.
  std::string after_database;   ///< As written, with the question mark.

  /// The same URL for another database.
  [[nodiscard]] std::string for_database(std::string_view name) const;
};

/// Its errors never quote the URL, which may hold a password.
/// @throws InvalidArgument, also for a security parameter that hivelink cannot obey.
[[nodiscard]] JdbcUrl parse_jdbc_url(std::string_view text);

/// `host:port`
[[nodiscard]] std::string to_string(const Address& address);

}  // namespace hivelink::jdbc

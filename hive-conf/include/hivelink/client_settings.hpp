#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hivelink {

struct Endpoint {
  std::string scheme = "thrift";  ///< thrift, http or https
  std::string host;
  std::uint16_t port = 9083;

  friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

/// As a URI: thrift://host:9083
[[nodiscard]] std::string to_string(const Endpoint& endpoint);

enum class UriSelection { random, sequential };
enum class Authentication { none, kerberos, plain, jwt };
enum class Protection { authentication, integrity, privacy };

/// Everything that a metastore client needs to know. HiveConf fills it from files; code may fill it directly.
struct ClientSettings {
  /// The metastores, or with `zookeeper_namespace` the ZooKeeper quorum that lists them.
  std::vector<Endpoint> endpoints;
  UriSelection uri_selection = UriSelection::random;
  std::optional<std::string> zookeeper_namespace;
  /// A named Hive catalog (3.1 and later); empty for the server's default.
  std::string hive_catalog;

  /// Whom calls act as and new objects belong to. Empty: the Kerberos principal's short name, else the OS account.
  std::string user;
  /// With Kerberos, the user to act for through a delegation token.
  std::string proxy_user;
  bool set_ugi = true;

  /// Passes over all endpoints, and further attempts of a call whose connection broke.
  int connect_attempts = 3;
  int failure_retries = 1;
  /// Unset: a short pause that doubles.
  std::optional<std::chrono::milliseconds> retry_delay;
  /// For one endpoint, handshakes included. Unset: all attempts together end within 10 seconds.
  std::optional<std::chrono::milliseconds> connect_timeout;
  /// For one call. Zero: none.
  std::chrono::milliseconds call_timeout = std::chrono::seconds(600);
  /// Reconnect after this age. Zero: never.
  std::chrono::milliseconds connection_lifetime{0};
  std::size_t max_connections = 4;
  std::size_t max_message_bytes = std::size_t{100} << 20;
  std::size_t table_batch = 300;
  std::size_t partition_batch = 1000;
  std::string default_partition_name = "__HIVE_DEFAULT_PARTITION__";

  bool framed = false;
  bool compact = false;
  bool http = false;
  std::string http_path = "metastore";
  std::vector<std::pair<std::string, std::string>> http_headers;

  bool tls = false;
  /// JKS, PKCS#12 or PEM. Empty: the system's certificates.
  std::string truststore_path;
  std::string truststore_password;

  Authentication authentication = Authentication::none;
  std::string server_principal = "hive-metastore/_HOST@EXAMPLE.COM";
  std::vector<Protection> protection = {Protection::authentication};
  /// Log in from this keytab as `client_principal`. Empty: use the ticket cache.
  std::string client_keytab;
  std::string client_principal;
  /// Hadoop token files. A delegation token in them whose service is `token_signature` is preferred to Kerberos.
  std::vector<std::string> token_files;
  std::string token_signature;
  std::string plain_user;
  std::string plain_password;
  std::string bearer_token;
};

}  // namespace hivelink

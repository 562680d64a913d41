#pragma once

#include <memory>
#include <string>

#include "hivelink/client_settings.hpp"
#include "transport/channel.hpp"

namespace hivelink::thrift {

/// A ticket for one server, ready for GSSAPI.
struct ServiceTicket {
  /// The name under which GSSAPI finds it. Cyrus can only ask for `service@host`, and MIT's library would rewrite a
  /// real host through DNS, with no deadline and sometimes to another principal than the one configured.
  static constexpr const char* service = "metastore";
  static constexpr const char* host = "localhost";

  std::string principal;
  std::shared_ptr<void> gss_credential;
};

/// Tickets from the user's cache, which is read anew each time, or from a keytab. Thread-safe.
class Kerberos {
 public:
  /// Reads nothing yet.
  explicit Kerberos(const ClientSettings& settings);

  /// The first part of our principal. Asks no KDC.
  /// @throws AuthenticationError
  [[nodiscard]] std::string short_name() const;
  /// @throws AuthenticationError, ChannelError, Cancelled
  [[nodiscard]] ServiceTicket ticket_for(const std::string& host, const CallLimits& limits) const;

 private:
  class Login;

  std::string server_principal_;
  std::shared_ptr<Login> login_;
};

}  // namespace hivelink::thrift

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hivelink/client_settings.hpp"
#include "hivelink/error.hpp"
#include "hivelink/thrift_metastore.hpp"

namespace hivelink {

enum class Verdict { ok, warning, failed };

/// One finding about the settings or a server. Never holds a secret.
struct HealthCheck {
  Verdict verdict = Verdict::ok;
  std::string subject;  ///< "settings", "authentication", "discovery", or a URI.
  std::string message;
  std::string hint;
  std::optional<ErrorKind> error;  ///< Set if it failed.
};

/// Tries every metastore of `settings` by itself, all at once and within 10 seconds, and only reads.
/// Whatever goes wrong is a finding.
/// @throws Cancelled
[[nodiscard]] std::vector<HealthCheck> check_health(const ClientSettings& settings, const CallObserver& observer = {});

}  // namespace hivelink

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hivelink/metastore.hpp"

namespace hivelink {

/// What a metastore did with something that was written to it.
enum class Verdict { kept, changed, refused };

[[nodiscard]] std::string_view name_of(Verdict verdict);

enum class Expectation {
  always_kept,  ///< By every healthy metastore.
  varies,       ///< With the server's version, settings or schema.
};

struct ProbeResult {
  std::string group;
  std::string name;
  Expectation expectation = Expectation::always_kept;
  Verdict verdict = Verdict::kept;
  std::string detail;  ///< One line on what changed, or why it was refused.

  /// A sign of damage, as against a known difference between servers.
  [[nodiscard]] bool is_fault() const { return verdict != Verdict::kept && expectation == Expectation::always_kept; }
};

struct CompatReport {
  std::string metastore;
  ServerInfo server;
  std::vector<ProbeResult> results;     ///< In a fixed order.
  std::vector<Diagnostic> conclusions;  ///< Likely causes of the faults.
};

struct CompatOptions {
  /// Runs only these groups; all if empty.
  std::vector<std::string> groups;
  Progress progress;
  /// Hears the scratch database's name before it is created.
  std::function<void(const std::string& database)> on_start;
};

[[nodiscard]] std::vector<std::string> compat_groups();

/// Writes objects into a new database `hivelink_compat_<random>`, reads them back, and removes it with its files.
/// It does so too when a CallScope stops the run, or a call fails. Nothing else in the metastore is touched.
/// @throws InvalidArgument for an unknown group; Cancelled, ConnectionError, AuthenticationError; MetastoreError if the
/// database cannot be created. If it cannot be removed, the error names it.
[[nodiscard]] CompatReport check_compatibility(const std::shared_ptr<Metastore>& metastore,
                                               const CompatOptions& options = {});

}  // namespace hivelink

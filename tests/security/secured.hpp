#pragma once

#include <string>

#include "hivelink/hive_conf.hpp"
#include "support/peers.hpp"
#include "support/scratch.hpp"

namespace hivelink::test {

/// The one password that secured.py uses.
inline constexpr const char* password = "hunter2-secret";
inline constexpr const char* hive_admin = HIVELINK_SOURCE_DIR "/tests/security/HiveAdmin.java";

/// A real metastore in one of the modes of secured.py, and the folder of settings that its clients would be given.
struct SecuredMetastore {
  explicit SecuredMetastore(const std::string& mode);

  [[nodiscard]] ClientSettings settings() const { return HiveConf::load(folder.path()).client_settings(); }
  [[nodiscard]] std::string file(const char* name) const { return folder.path() / name; }

  TempDir folder;
  PrivatePeer server;
  /// Keep the developer's own tickets and Hadoop settings out.
  ScopedVariable cache{"KRB5CCNAME", "FILE:" + file("tickets")};
  ScopedVariable keytab{"KRB5_CLIENT_KTNAME", std::nullopt};
  ScopedVariable hadoop_conf{"HADOOP_CONF_DIR", folder.path()};
};

/// Stores a large record and reads it back, with `owner` as its owner.
void expect_owner(const ClientSettings& settings, const std::string& owner);
/// The same, after the core of the catalog contract.
void expect_working_catalog(const ClientSettings& settings, const std::string& owner);
/// One call on a new connection.
void list_databases(const ClientSettings& settings);

}  // namespace hivelink::test

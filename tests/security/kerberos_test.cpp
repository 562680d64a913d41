#include <gtest/gtest.h>

#include <thread>

#include "hivelink/detail/parallel.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/thrift_metastore.hpp"
#include "security/secured.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"

namespace hivelink::test {
namespace {

using namespace std::chrono_literals;
using enum Protection;

struct KerberosMetastore : SecuredMetastore {
  using SecuredMetastore::SecuredMetastore;

  [[nodiscard]] ClientSettings with_keytab() const {
    auto result = settings();
    result.client_keytab = server.fact("keytab");
    return result;
  }

  void kinit(const std::string& lifetime = "1h") const {
    run_program({"kinit", "-l", lifetime, "-kt", server.fact("keytab"), "etl/host"});
  }

  ScopedVariable krb5_conf{"KRB5_CONFIG", server.fact("krb5_conf")};
};

/// A server that offers all three protections.
class Kerberos : public ::testing::Test {
 protected:
  static void SetUpTestSuite() { hive = std::make_unique<KerberosMetastore>("kerberos"); }
  static void TearDownTestSuite() { hive.reset(); }
  void TearDown() override { std::filesystem::remove(hive->file("tickets")); }

  static inline std::unique_ptr<KerberosMetastore> hive;
};

TEST_F(Kerberos, WorksAtEachProtectionAndOwnsObjectsByShortName) {
  hive->kinit();
  auto settings = hive->settings();
  for (const auto protection : {authentication, integrity, privacy}) {
    SCOPED_TRACE(static_cast<int>(protection));
    settings.protection = {protection};
    expect_working_catalog(settings, "etl");
  }
}

TEST_F(Kerberos, TheOwnerCanBeChosen) {
  auto settings = hive->with_keytab();
  settings.user = "team";
  expect_owner(settings, "team");
}

TEST_F(Kerberos, EveryConnectionHasAHandshakeOfItsOwn) {
  auto settings = hive->with_keytab();
  settings.connection_lifetime = 1ms;
  const auto metastore = open_thrift_metastore(settings);
  detail::parallel_for(40, 4, [&](std::size_t) { EXPECT_TRUE(metastore->get_database("default")); });
}

TEST_F(Kerberos, JobsOutliveTheirTickets) {
  auto from_keytab = hive->settings();
  from_keytab.client_keytab = detail::trim(run_peers({"keytab", "kdc", "brief", "--ticket-seconds", "4"}));
  const auto one_connection = open_thrift_metastore(from_keytab);
  from_keytab.connection_lifetime = 1ms;
  const auto reconnecting = open_thrift_metastore(from_keytab);
  auto from_cache = hive->settings();
  from_cache.connection_lifetime = 1ms;
  const auto cached = open_thrift_metastore(from_cache);
  hive->kinit("4s");
  for (const auto& metastore : {cached, one_connection, reconnecting}) EXPECT_TRUE(metastore->get_database("default"));

  std::this_thread::sleep_for(5s);
  EXPECT_TRUE(one_connection->get_database("default"));
  EXPECT_TRUE(reconnecting->get_database("default"));
  EXPECT_ERROR(cached->list_databases(), AuthenticationError, "expired");
  hive->kinit();
  EXPECT_TRUE(cached->get_database("default"));
}

TEST_F(Kerberos, NamesWhatIsWrongWithTheLogin) {
  EXPECT_ERROR(list_databases(hive->settings()), AuthenticationError, "no Kerberos ticket");
  auto settings = hive->with_keytab();
  settings.client_principal = "someone";
  EXPECT_ERROR(list_databases(settings), AuthenticationError, "cannot log in from the keytab");
  settings.client_keytab = hive->file("absent.keytab");
  settings.client_principal.clear();
  EXPECT_ERROR(list_databases(settings), AuthenticationError, "absent.keytab");
}

TEST_F(Kerberos, RefusesAWrongPrincipal) {
  auto settings = hive->with_keytab();
  settings.server_principal = "unknown/_HOST@EXAMPLE.COM";
  EXPECT_ERROR(list_databases(settings), AuthenticationError,
               "does not know the metastore's principal unknown/localhost");
  run_peers({"keytab", "kdc", "other/localhost"});
  settings.server_principal = "other/_HOST@EXAMPLE.COM";
  EXPECT_ERROR(list_databases(settings), AuthenticationError, "refused the Kerberos ticket for other/localhost");
}

TEST_F(Kerberos, AcceptsThePrincipalsThatJavaDoes) {
  auto settings = hive->with_keytab();
  settings.endpoints[0].host = "LocalHost";
  for (const char* principal : {"hive/_HOST@EXAMPLE.COM", "hive/localhost", "hive/_HOST@PLACEHOLDER.INVALID"}) {
    settings.server_principal = principal;
    list_databases(settings);
  }
}

TEST_F(Kerberos, ActsForAProxyUser) {
  hive->kinit();
  const ScopedVariable proxy("HADOOP_PROXY_USER", "ann");
  auto settings = hive->settings();
  for (const auto protection : {authentication, integrity, privacy}) {
    SCOPED_TRACE(static_cast<int>(protection));
    settings.protection = {protection};
    expect_owner(settings, "ann");
  }
  expect_working_catalog(settings, "ann");
  settings.proxy_user = "eve";
  EXPECT_ERROR(list_databases(settings), AuthenticationError, "etl may not act for eve");
}

TEST_F(Kerberos, UsesTokenFilesThatHadoopWrote) {
  run_peers({"java", "--java-option=-Djava.security.krb5.conf=" + hive->server.fact("krb5_conf"), "hive-3.1",
             hive_admin, hive->folder.path(), "write-tokens", hive->server.fact("keytab"), hive->folder.path()});
  const auto with_token = [](const char* file) {
    const ScopedVariable location("HADOOP_TOKEN_FILE_LOCATION", hive->file(file));
    auto settings = hive->settings();
    settings.token_signature = "hms";
    return settings;
  };
  expect_working_catalog(with_token("writable.token"), "ann");
  list_databases(with_token("protobuf.token"));
  EXPECT_ERROR(list_databases(with_token("cancelled.token")), AuthenticationError, "refused the delegation token");
  EXPECT_ERROR(list_databases(with_token("absent.token")), ConfigError, "cannot read the token file");
  hive->folder.write("short.token", read_file(hive->file("writable.token")).substr(0, 40));
  EXPECT_ERROR(list_databases(with_token("short.token")), ConfigError, "short.token is damaged");
  auto for_another_service = with_token("writable.token");
  for_another_service.token_signature = "other";
  EXPECT_ERROR(list_databases(for_another_service), AuthenticationError, "no Kerberos ticket");
}

TEST_F(Kerberos, AClientWithoutItIsToldThatTheServerWantsSasl) {
  auto settings = hive->settings();
  settings.authentication = Authentication::none;
  EXPECT_ERROR(list_databases(settings), AuthenticationError, "the peer wants SASL");
}

TEST_F(Kerberos, NeverFallsBackOnAServerWithoutIt) {
  auto settings = hive->with_keytab();
  settings.endpoints[0].port = shared_metastore("3.1").port();
  EXPECT_ERROR(list_databases(settings), ConnectionError, "may not use SASL");
}

TEST(KerberosPrivacy, TakesThePrincipalAsWrittenAndNeverAnotherProtection) {
  const KerberosMetastore hive("kerberos-privacy");
  auto settings = hive.with_keytab();
  expect_working_catalog(settings, "etl");
  settings.protection = {authentication, integrity};
  EXPECT_ERROR(list_databases(settings), AuthenticationError, "hadoop.rpc.protection");
}

TEST(KerberosInsideTls, WorksForItsOwnAndForAProxyUser) {
  const KerberosMetastore hive("kerberos-tls");
  auto settings = hive.with_keytab();
  expect_working_catalog(settings, "etl");
  settings.proxy_user = "ann";
  list_databases(settings);
}

}  // namespace
}  // namespace hivelink::test

#include "catalog/subject.hpp"

#include <utility>

#include "hivelink/embedded_metastore.hpp"
#include "hivelink/in_memory_catalog.hpp"
#include "hivelink/thrift_metastore.hpp"
#include "support/peers.hpp"

namespace hivelink::test {

ClientSettings Subject::server_settings() const {
  const Peer& server = shared_metastore({GetParam()[5], '.', GetParam()[7]});
  return {.endpoints = {{.host = server.host(), .port = server.port()}}};
}

std::shared_ptr<Metastore> Subject::open_metastore() {
  if (is("embedded")) return open_embedded_metastore(scratch.path() / "metastore.db");
  if (is("memory_store")) {
    if (!memory_store_) memory_store_ = make_memory_metastore();
    return memory_store_;
  }
  return open_thrift_metastore(server_settings(), [this](const CallEvent& call) {
    const std::scoped_lock lock(mutex_);
    if (call.method != "set_ugi") calls_.emplace_back(call.method);
  });
}

std::unique_ptr<HiveCatalog> Subject::connect(HiveCatalogOptions options) {
  options.warn = [this](const Diagnostic& warning) {
    const std::scoped_lock lock(mutex_);
    warnings_ += warning.message + "; " + warning.hint + '\n';
  };
  return std::make_unique<HiveCatalog>(open_metastore(), std::move(options));
}

void Subject::SetUp() {
  if (is("in_memory")) {
    catalog = std::make_unique<InMemoryCatalog>();
  } else {
    auto hive = connect();
    metastore = &hive->metastore();
    catalog = std::move(hive);
  }
  catalog->create_database(db, {}, IfExists::fail);
}

void Subject::TearDown() {
  if (catalog) catalog->drop_database(db, IfMissing::ignore, Cascade::yes);
  catalog.reset();
}

ObjectPath Subject::create(const std::string& name, Table table) {
  catalog->create_table(at(name), std::move(table), IfExists::fail);
  return at(name);
}

std::string Subject::take_warnings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warnings_, {});
}

Names Subject::take_calls() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(calls_, {});
}

using ::testing::Values;
const auto kind = [](const auto& test) { return test.param; };

INSTANTIATE_TEST_SUITE_P(, Contract,
                         Values("in_memory", "memory_store", "embedded", "hive_2_3", "hive_3_1", "hive_4_0"), kind);
INSTANTIATE_TEST_SUITE_P(, OverMetastore, Values("embedded", "hive_2_3", "hive_3_1", "hive_4_0"), kind);
INSTANTIATE_TEST_SUITE_P(, OverServer, Values("hive_2_3", "hive_3_1", "hive_4_0"), kind);

}  // namespace hivelink::test

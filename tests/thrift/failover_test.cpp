// Two real metastores on one PostgreSQL database.

#include <fmt/core.h>

#include <atomic>
#include <future>
#include <semaphore>
#include <set>

#include "fixture.hpp"
#include "hivelink/detail/parallel.hpp"
#include "hivelink/hive_catalog.hpp"

namespace hivelink::test {
namespace {

using namespace ::testing;

struct Cluster {
  PrivatePeer postgres{"postgres"};
  Names options = {"--hive", "4.0", "--postgres", postgres.name(), "--database", "metastore"};
  PrivatePeer first{"metastore", options};
  PrivatePeer second{"metastore", options};
};

class TwoServers : public Test {
 protected:
  static void SetUpTestSuite() { cluster = std::make_unique<Cluster>(); }
  static void TearDownTestSuite() { cluster.reset(); }

  /// The one value that a query of the servers' own tables gives.
  static std::string query(const std::string& sql) {
    const std::string printed = run_peers({"sql", cluster->postgres.name(), "--database", "metastore"}, sql);
    return printed.substr(0, printed.find('\n'));
  }

  static std::shared_ptr<Metastore> open(const Peer& server) {
    return open_thrift_metastore(settings_for({server.port()}));
  }

  static Table partitioned_table() {
    Table table = {.options = {{"connector", "hive"}}};
    table.columns = {{"id", DataType::integer()}, {"n", DataType::integer()}};
    table.partition_keys = {"n"};
    return table;
  }

  inline static std::unique_ptr<Cluster> cluster;
};

/// Partitions share one directory that exists, since making directories is most of a server's time here.
std::vector<Partition> partitions_between(int first, int last, const TempDir& folder) {
  std::vector<Partition> partitions;
  for (int n = first; n < last; ++n) {
    partitions.push_back({.spec = {{"n", std::to_string(n)}}, .location = "file:" + folder.path().string()});
  }
  return partitions;
}

TEST_F(TwoServers, AnAlterDoesNotStoreTheLocationThatHive4Shows) {
  const auto store = open(cluster->first);
  const std::string stored = R"(SELECT "DB_LOCATION_URI" FROM "DBS" WHERE "NAME" = 'moved')";
  store->create_database({.name = "moved"});
  query(R"(UPDATE "DBS" SET "DB_LOCATION_URI" = "DB_LOCATION_URI" || '/legacy' WHERE "NAME" = 'moved')");
  DatabaseRecord database = store->get_database("moved").value();
  ASSERT_THAT(database.location, Not(EndsWith("/legacy")));
  database.parameters["key"] = "set";
  store->alter_database(database);
  EXPECT_THAT(query(stored), EndsWith("/legacy"));
  EXPECT_EQ(store->get_database("moved")->parameters, database.parameters);
}

TEST_F(TwoServers, ClientsOfDifferentServersLoseNoAlter) {
  const ScratchDatabase scratch(cluster->first.port());
  scratch.create_table("t");
  const Names keys = numbered("key", 24);
  detail::parallel_for(keys.size(), 4, [&](std::size_t i) {
    HiveCatalog catalog(open(i % 2 == 0 ? cluster->first : cluster->second));
    const auto alter = [&] {
      catalog.alter_table({scratch.db, "t"}, [&](Table& table) { table.options[keys[i]] = "set"; }, IfMissing::fail);
    };
    while (fails_with<Conflict>(alter, "")) {
    }
  });
  const Properties stored = scratch.store->get_table({scratch.db, "t"})->parameters;
  for (const std::string& key : keys) EXPECT_TRUE(stored.contains(key)) << key;
}

TEST_F(TwoServers, RacingWritersAddEachPartitionOnce) {
  const ScratchDatabase scratch(cluster->first.port());
  const TableRecord table = scratch.create_table("t");
  const std::array stores = {open(cluster->first), open(cluster->second)};
  std::atomic<std::size_t> added = 0;
  for (int round = 0; round < 5; ++round) {
    detail::parallel_for(4, 4, [&](std::size_t writer) {
      auto partitions = sample_partitions(table, numbered(std::to_string(round) + "-", 1 + 4 * round));
      if (writer >= 2) std::ranges::reverse(partitions);
      added += stores[writer % 2]->add_partitions(table, partitions, IfExists::ignore);
    });
  }
  EXPECT_EQ(added, 45);
  EXPECT_THAT(scratch.store->list_partition_names({scratch.db, "t"}, {}), SizeIs(45));
}

TEST_F(TwoServers, FortyThousandPartitionsGoInAndComeOut) {
  const TempDir folder;
  HiveCatalog catalog(open_thrift_metastore(settings_for({cluster->first.port()})));
  const ObjectPath path{"default", "large"};
  catalog.create_table(path, partitioned_table(), IfExists::fail);
  EXPECT_EQ(catalog.add_partitions(path, partitions_between(0, 1500, folder), IfExists::ignore), 1500);
  EXPECT_EQ(catalog.add_partitions(path, partitions_between(0, 40'000, folder), IfExists::ignore), 38'500);
  std::set<PartitionSpec> seen;
  catalog.get_partitions(path, {}, [&](Partition&& partition) { seen.insert(std::move(partition).spec); });
  EXPECT_THAT(seen, SizeIs(40'000));
}

TEST_F(TwoServers, NoWriteIsLostOrDoubledWhileTheyAreKilledInTurn) {
  constexpr int tables = 200;
  constexpr int partitions_each = 50;
  constexpr int batch = 10;
  const std::array victims = {&cluster->first, &cluster->second, &cluster->first};
  constexpr int tables_per_turn = tables / 4;

  std::atomic<int> broken_writes = 0;
  ClientSettings settings = settings_for({cluster->first.port(), cluster->second.port()});
  settings.max_connections = 8;
  HiveCatalog catalog(open_thrift_metastore(settings, [&](const CallEvent& event) {
    if (!event.failure.empty() && (event.method == "create_table" || event.method == "add_partitions_req"))
      ++broken_writes;
  }));
  catalog.create_database("busy", {}, IfExists::fail);

  // Work is handed out a turn at a time, so that every kill finds the threads busy, however fast they are.
  std::counting_semaphore<> allowed(0);
  std::counting_semaphore<> started(0);
  const TempDir folder;
  auto workers = std::async(std::launch::async, [&] {
    detail::parallel_for(tables, 8, [&](std::size_t i) {
      allowed.acquire();
      started.release();
      const ObjectPath path{"busy", fmt::format("t{}", i)};
      EXPECT_NO_THROW({
        catalog.create_table(path, partitioned_table(), IfExists::fail);
        for (int n = 0; n < partitions_each; n += batch) {
          EXPECT_EQ(catalog.add_partitions(path, partitions_between(n, n + batch, folder), IfExists::fail), batch);
        }
      });
    });
  });
  int seen_started = 0;
  for (int turn = 0; const PrivatePeer* victim : victims) {
    allowed.release(tables_per_turn);
    for (; seen_started < turn * tables_per_turn + 12; ++seen_started) started.acquire();
    const int broken_before = broken_writes;
    EXPECT_NO_THROW(victim->kill());
    EXPECT_NO_THROW(victim->restart());
    EXPECT_GT(broken_writes, broken_before) << "turn " << turn;
    ++turn;
  }
  allowed.release(tables_per_turn);
  workers.get();

  EXPECT_THAT(catalog.list_tables("busy"), UnorderedElementsAreArray(numbered("t", tables)));
  EXPECT_EQ(query(R"(SELECT count(*) || ' ' || count(DISTINCT ("TBL_ID", "PART_NAME"))
                     FROM "PARTITIONS" JOIN "TBLS" USING ("TBL_ID") JOIN "DBS" USING ("DB_ID") WHERE "NAME" = 'busy')"),
            "10000 10000");
}

}  // namespace
}  // namespace hivelink::test

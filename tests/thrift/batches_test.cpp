// Batches against size limits, and writers that race.

#include <atomic>

#include "fixture.hpp"
#include "hivelink/detail/parallel.hpp"

namespace hivelink::test {
namespace {

using namespace ::testing;

class Batches : public OnEachServer {};
INSTANTIATE_ON_EACH_SERVER(Batches);

TEST_P(Batches, ShrinkToFitOurMessageLimit) {
  CallLog log;
  ClientSettings settings = settings_for({port()});
  settings.max_message_bytes = 4000;
  const auto narrow = open_thrift_metastore(settings, log.observer());
  const Names tables = numbered("t", 12);
  for (const std::string& name : tables) create_table(name);
  EXPECT_THAT(narrow->get_tables(db, tables), SizeIs(12));
  EXPECT_THAT(log.take(), Contains(HasSubstr("too large")));
  EXPECT_THAT(narrow->get_tables(db, tables), SizeIs(12));
  EXPECT_THAT(log.take(), Not(Contains(HasSubstr("too large"))));

  const TableRecord table = store->get_table({db, "t0"}).value();
  EXPECT_EQ(narrow->add_partitions(table, sample_partitions(table, numbered("p", 40)), IfExists::ignore), 40);
  EXPECT_THAT(narrow->get_partitions({db, "t0"}, numbered("dt=p", 40)), SizeIs(40));
  EXPECT_FALSE(narrow->filter_partitions({db, "t0"}, "dt > 'a'", 100));

  TableRecord huge = sample_table({db, "huge"});
  huge.parameters["key"] = std::string(5000, 'x');
  EXPECT_ERROR(narrow->create_table(huge, {}), LimitExceeded, "request is too large");
}

TEST_P(Batches, ShrinkForAServerThatHangsUpOnLargeRequests) {
  const TableRecord table = create_table("t");
  FaultProxy proxy(port());
  proxy.spoil(
      "add_partitions_req",
      [](const FaultProxy::Exchange& exchange) {
        if (exchange.request.size() < 30'000) exchange.client.write(exchange.run());
      },
      1000);
  const auto client = open_thrift_metastore(settings_for({proxy.port()}));
  EXPECT_EQ(client->add_partitions(table, sample_partitions(table, numbered("p", 100)), IfExists::fail), 100);
  EXPECT_THAT(store->list_partition_names({db, "t"}, {}), SizeIs(100));
}

TEST_P(Batches, RacingWritersAddEachPartitionOnce) {
  const TableRecord table = create_table("t");
  const auto other = open_thrift_metastore(settings_for({port()}));
  std::atomic<std::size_t> added = 0;
  for (int round = 0; round < 5; ++round) {
    const auto partitions = sample_partitions(table, numbered(std::to_string(round) + "-", 1 + 4 * round));
    detail::parallel_for(4, 4, [&](std::size_t writer) {
      added += (writer % 2 == 0 ? store : other)->add_partitions(table, partitions, IfExists::ignore);
    });
  }
  EXPECT_EQ(added, 45);
  EXPECT_THAT(store->list_partition_names({db, "t"}, {}), SizeIs(45));
}

TEST_P(Batches, OneOfRacingCreatorsWins) {
  std::atomic<int> winners = 0;
  detail::parallel_for(16, 4, [&](std::size_t i) {
    const ObjectPath path{db, "t" + std::to_string(i / 4)};
    try {
      store->create_table(sample_table(path), {});
      ++winners;
    } catch (const TableAlreadyExists&) {
      EXPECT_TRUE(store->get_table(path));
    }
  });
  EXPECT_EQ(winners, 4);
}

TEST(ServerLimits, BatchesShrinkToFitThem) {
  const PrivatePeer server("metastore", {"--hive", "4.0", "--set", "metastore.limit.partition.request=20", "--set",
                                         "metastore.server.max.message.size=30000"});
  const ScratchDatabase scratch(server.port());
  const TableRecord table = scratch.create_table("t");
  Metastore& store = *scratch.store;
  EXPECT_EQ(store.add_partitions(table, sample_partitions(table, numbered("p", 200)), IfExists::fail), 200);
  EXPECT_THAT(store.get_partitions({scratch.db, "t"}, numbered("dt=p", 200)), SizeIs(200));
  EXPECT_FALSE(store.filter_partitions({scratch.db, "t"}, "dt > 'a'", 1000));
  EXPECT_EQ(store.drop_partitions({scratch.db, "t"}, numbered("dt=p", 200), IfMissing::fail, Files::keep), 200);
}

// A server of its own, since the stack that overflows is the server's.
TEST(ServerLimits, BatchesShrinkToWhatHive4CanAskOfDerby) {
  const PrivatePeer server("metastore", {"--hive", "4.0"});
  const auto store = open_thrift_metastore(settings_for({server.port()}));
  const ObjectPath path{"default", "t"};
  store->create_table(sample_table(path), {});
  const TableRecord table = store->get_table(path).value();
  std::vector<PartitionRecord> partitions = sample_partitions(table, numbered("p", 1000));
  for (PartitionRecord& partition : partitions) partition.storage.location = table.storage.location;
  const Names names = numbered("dt=p", 1000);
  EXPECT_THAT(store->get_partitions(path, names), IsEmpty());
  EXPECT_EQ(store->add_partitions(table, partitions, IfExists::fail), 1000);
  EXPECT_EQ(store->add_partitions(table, partitions, IfExists::ignore), 0);
  EXPECT_EQ(store->drop_partitions(path, names, IfMissing::fail, Files::keep), 1000);
}

TEST(ServerSettings, HiveInTestIsNamed) {
  const PrivatePeer server("metastore", {"--hive", "3.1", "--set", "hive.in.test=true"});
  EXPECT_ERROR(open_thrift_metastore(settings_for({server.port()}))->get_table({"default", "t"}), MetastoreError,
               "the server runs with hive.in.test=true");
}

}  // namespace
}  // namespace hivelink::test

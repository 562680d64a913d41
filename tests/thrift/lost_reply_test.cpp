// Every write call is cut off at every stage on its way to a real server. What the client reports must be what the
// server holds.

#include "fixture.hpp"
#include "hivelink/call_scope.hpp"

namespace hivelink::test {
namespace {

using namespace ::testing;
using namespace std::chrono_literals;
using Exchange = FaultProxy::Exchange;

std::string_view first_half(std::string_view bytes) { return bytes.substr(0, bytes.size() / 2); }

void cut_before_request(const Exchange& /*exchange*/) {}
void cut_within_request(const Exchange& exchange) { exchange.server.write(first_half(exchange.request)); }
void cut_before_reply(const Exchange& exchange) { exchange.run(); }
void cut_within_reply(const Exchange& exchange) { exchange.client.write(first_half(exchange.run())); }

/// The request is held up until the client has sent it again, and then arrives first.
void delay_past_the_repeat(FaultProxy& proxy, const std::string& method) {
  proxy.spoil(method, cut_before_request);
  proxy.spoil(method, [](const Exchange& exchange) {
    exchange.run();
    exchange.client.write(exchange.run());
  });
}

struct Cut {
  std::string name;
  std::function<void(FaultProxy&, const std::string& method)> arm;
  int requests;  ///< How often the client must send the write.
};

Cut once(std::string name, const FaultProxy::Fault& fault, int requests) {
  return {std::move(name), [fault](FaultProxy& proxy, const std::string& method) { proxy.spoil(method, fault); },
          requests};
}

/// Runs one write of each kind in turn, each on what the earlier ones made.
class Script {
 public:
  Script(std::uint16_t port, Metastore& witness, Cut cut) : witness_(witness), cut_(std::move(cut)), proxy_(port) {}
  ~Script() { EXPECT_NO_THROW(remove_database(witness_, db_)); }

  void run() {
    SCOPED_TRACE(cut_.name);
    cut("create_database", [&] { client_->create_database({db_, "about", "", {{"a", "1"}}}); });
    DatabaseRecord database = witness_.get_database(db_).value();
    database.parameters = {{"b", "2"}};
    cut("alter_database", [&] { client_->alter_database(database); });
    EXPECT_EQ(witness_.get_database(db_)->parameters, database.parameters);

    tables();
    constraints();
    partitions();
    functions();

    cut("drop_table", [&] { client_->drop_table(path_, Files::remove_if_managed); });
    EXPECT_THAT(witness_.list_tables(db_), ElementsAre("keyed"));
    witness_.drop_table({db_, "keyed"}, Files::keep);
    cut("drop_database", [&] { client_->drop_database(db_, Files::remove_if_managed); });
    EXPECT_FALSE(witness_.get_database(db_));
  }

 private:
  void cut(const std::string& method, const std::function<void()>& write) {
    // The proxy hangs up after a fault, even one that answers. A write that raced with that would be cut once more.
    client_ = open_thrift_metastore(settings_for({proxy_.port()}));
    const int before = proxy_.calls(method);
    cut_.arm(proxy_, method);
    EXPECT_NO_THROW(write()) << method;
    EXPECT_EQ(proxy_.calls(method) - before, cut_.requests) << method;
  }

  void tables() {
    const ObjectPath old_path{db_, "old"};
    cut("create_table", [&] { client_->create_table(sample_table(old_path), {}); });
    const auto change = with_parameter(witness_.get_table(old_path).value(), "key");
    cut("alter_table_with_environment_context", [&] { client_->alter_table(old_path, change.first, change.second); });
    TableRecord table = witness_.get_table(old_path).value();
    EXPECT_EQ(table.parameters["key"], "set");
    table.name = path_.name;
    cut("alter_table_with_environment_context", [&] { client_->alter_table(old_path, table, {}); });
    EXPECT_THAT(witness_.list_tables(db_), ElementsAre(path_.name));
  }

  void constraints() {
    const ObjectPath keyed{db_, "keyed"};
    ConstraintRecords expected{.primary_key = PrimaryKey{{"id"}, db_ + "_pk"}};
    cut("create_table_with_constraints", [&] { client_->create_table(sample_table(keyed), expected); });
    EXPECT_EQ(witness_.get_constraints(keyed), expected);
    cut("drop_constraint", [&] { client_->drop_constraint(keyed, db_ + "_pk"); });
    EXPECT_EQ(witness_.get_constraints(keyed), ConstraintRecords{});
    cut("add_primary_key", [&] { client_->add_constraints(keyed, expected); });
    if (witness_.server_info().generation != ServerGeneration::hive2) {
      expected.not_null = {{"name", db_ + "_nn"}};
      cut("add_not_null_constraint", [&] { client_->add_constraints(keyed, {.not_null = expected.not_null}); });
    }
    EXPECT_EQ(witness_.get_constraints(keyed), expected);
  }

  void partitions() {
    const TableRecord table = witness_.get_table(path_).value();
    std::vector<PartitionRecord> old = sample_partitions(table, {"old"});
    old[0].parameters["transient_lastDdlTime"] = "1";
    witness_.add_partitions(table, old, IfExists::fail);
    cut("add_partitions_req",
        [&] { EXPECT_EQ(client_->add_partitions(table, sample_partitions(table, {"a", "b"}), IfExists::fail), 2); });
    cut("add_partitions_req", [&] {
      EXPECT_EQ(client_->add_partitions(table, sample_partitions(table, {"old", "c"}), IfExists::ignore), 1);
    });

    PartitionRecord partition = witness_.get_partitions(path_, Names{"dt=a"}).at(0);
    partition.parameters["key"] = "set";
    cut("alter_partition_with_environment_context", [&] { client_->alter_partition(table, Names{"a"}, partition); });
    partition = witness_.get_partitions(path_, Names{"dt=a"}).at(0);
    EXPECT_EQ(partition.parameters["key"], "set");
    partition.values = {"d"};
    cut("rename_partition", [&] { client_->alter_partition(table, Names{"a"}, partition); });

    const ColumnStatisticsMap statistics = {{"id", {.null_count = 7}}};
    cut("update_table_column_statistics", [&] { client_->set_column_statistics(table, "", statistics); });
    cut("update_partition_column_statistics", [&] { client_->set_column_statistics(table, "dt=d", statistics); });
    EXPECT_EQ(witness_.get_column_statistics(table, ""), statistics);
    EXPECT_EQ(witness_.get_column_statistics(table, "dt=d"), statistics);

    cut("drop_partitions_req",
        [&] { EXPECT_EQ(client_->drop_partitions(path_, Names{"dt=a", "dt=b"}, IfMissing::ignore, Files::keep), 1); });
    EXPECT_THAT(witness_.list_partition_names(path_, {}), UnorderedElementsAre("dt=old", "dt=c", "dt=d"));
  }

  void functions() {
    cut("create_function",
        [&] { client_->create_function({db_, "f", "a.B", "", {{ResourceKind::jar, "file:/a.jar"}}}); });
    FunctionRecord function = witness_.get_function({db_, "f"}).value();
    function.class_name = "a.C";
    cut("alter_function", [&] { client_->alter_function(function); });
    EXPECT_EQ(witness_.get_function({db_, "f"})->class_name, "a.C");
    cut("drop_function", [&] { client_->drop_function({db_, "f"}); });
    EXPECT_FALSE(witness_.get_function({db_, "f"}));
  }

  Metastore& witness_;
  const Cut cut_;
  const std::string db_ = unique_name("cut");
  const ObjectPath path_{db_, "t"};
  FaultProxy proxy_;
  std::shared_ptr<Metastore> client_;
};

class LostReply : public OnEachServer {
 protected:
  std::shared_ptr<Metastore> client() const { return open_thrift_metastore(settings_for({proxy.port()})); }

  const ObjectPath path{db, "t"};
  FaultProxy proxy{port()};
};
INSTANTIATE_ON_EACH_SERVER(LostReply);

TEST_P(LostReply, CutBeforeTheRequest) { Script(port(), *store, once("before request", cut_before_request, 2)).run(); }
TEST_P(LostReply, CutWithinTheRequest) { Script(port(), *store, once("within request", cut_within_request, 2)).run(); }
TEST_P(LostReply, CutBeforeTheReply) { Script(port(), *store, once("before reply", cut_before_reply, 1)).run(); }
TEST_P(LostReply, CutWithinTheReply) { Script(port(), *store, once("within reply", cut_within_reply, 1)).run(); }
TEST_P(LostReply, RequestArrivesLate) { Script(port(), *store, {"late", delay_past_the_repeat, 2}).run(); }

TEST_P(LostReply, SomeoneElsesObjectStillAlreadyExists) {
  TableRecord older = sample_table(path);
  older.parameters["transient_lastDdlTime"] = "1";
  store->create_table(older, {});
  std::vector<PartitionRecord> partitions = sample_partitions(older, {"a"});
  partitions[0].parameters = older.parameters;
  store->add_partitions(older, partitions, IfExists::fail);

  proxy.spoil("create_table", cut_before_reply);
  EXPECT_ERROR(client()->create_table(sample_table(path), {}), TableAlreadyExists, "`t`");
  proxy.spoil("add_partitions_req", cut_before_reply);
  EXPECT_ERROR(client()->add_partitions(older, sample_partitions(older, {"a"}), IfExists::fail), PartitionAlreadyExists,
               "dt=a");
}

TEST_P(LostReply, ADropSparesATableMadeAfterIt) {
  create_table("t");
  proxy.spoil("drop_table", [&](const Exchange& exchange) {
    exchange.run();
    TableRecord newer = sample_table(path);
    newer.parameters["newer"] = "yes";
    store->create_table(newer, {});
  });
  EXPECT_ERROR(client()->drop_table(path, Files::remove_if_managed), OutcomeUnknown, "someone else");
  EXPECT_TRUE(store->get_table(path));
}

TEST_P(LostReply, AnAlterIsNotRepeatedOverSomeoneElses) {
  const auto [ours, options] = with_parameter(create_table("t"), "ours");
  proxy.spoil("alter_table_with_environment_context", [&](const Exchange& /*exchange*/) {
    store->alter_table(path, with_parameter(store->get_table(path).value(), "theirs").first, {});
  });
  EXPECT_ERROR(client()->alter_table(path, ours, options), OutcomeUnknown, "someone else");
  EXPECT_TRUE(store->get_table(path)->parameters.contains("theirs"));
}

TEST_P(LostReply, UnknownIfNoAttemptShows) {
  proxy.spoil("create_table", cut_before_request, 2);
  EXPECT_ERROR(client()->create_table(sample_table(path), {}), OutcomeUnknown, "may still");
  EXPECT_EQ(proxy.calls("create_table"), 2);
}

TEST_P(LostReply, UnknownIfReadingBackFails) {
  proxy.spoil("create_table", cut_before_reply);
  proxy.spoil("get_table_req", [](const Exchange& exchange) {
    exchange.client.write(wire::exception_reply("get_table_req", 1, "the database is down"));
  });
  EXPECT_ERROR(client()->create_table(sample_table(path), {}), OutcomeUnknown, "the database is down");
  EXPECT_TRUE(store->get_table(path));
}

TEST_P(LostReply, ReadingBackOutlastsARestart) {
  proxy.spoil("create_table", [&](const Exchange& exchange) {
    exchange.run();
    proxy.spoil("set_ugi", cut_before_request, 4);
  });
  client()->create_table(sample_table(path), {});
  EXPECT_EQ(proxy.calls("create_table"), 1);
}

TEST_P(LostReply, CancellingASentWriteLeavesItUnknown) {
  std::stop_source stop;
  proxy.spoil("create_table", [&](const Exchange& exchange) {
    stop.request_stop();
    exchange.client.wait_for_hang_up();
  });
  const CallScope scope({.stop = stop.get_token()});
  EXPECT_ERROR(client()->create_table(sample_table(path), {}), OutcomeUnknown, "cancelled");
  EXPECT_ERROR(client()->create_table(sample_table(path), {}), Cancelled, "");
}

TEST(LostReplyTimeout, AWriteThatTimedOutIsReadBackButNotResent) {
  const std::uint16_t port = shared_metastore("4.0").port();
  const ScratchDatabase scratch(port);
  FaultProxy proxy(port);
  proxy.spoil("create_table", [](const Exchange& exchange) { exchange.client.wait_for_hang_up(); });
  ClientSettings settings = settings_for({proxy.port()});
  settings.call_timeout = 2s;
  EXPECT_ERROR(open_thrift_metastore(settings)->create_table(sample_table({scratch.db, "t"}), {}), OutcomeUnknown,
               "timed out");
  EXPECT_EQ(proxy.calls("create_table"), 1);
  EXPECT_GE(proxy.calls("get_table_req"), 1);
}

}  // namespace
}  // namespace hivelink::test

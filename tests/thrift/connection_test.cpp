// The pool, and peers that are dead, silent, of another kind, or talking nonsense.

#include <fmt/core.h>
#include <sys/resource.h>

#include <latch>
#include <random>

#include "fixture.hpp"
#include "hivelink/call_scope.hpp"
#include "hivelink/detail/parallel.hpp"

namespace hivelink::test {
namespace {

using namespace ::testing;
using namespace std::chrono_literals;
using namespace std::string_literals;
using namespace wire;
using Exchange = FaultProxy::Exchange;

std::uint16_t real_port() { return shared_metastore("3.1").port(); }
std::shared_ptr<Metastore> open(const std::vector<std::uint16_t>& ports) {
  return open_thrift_metastore(settings_for(ports));
}
std::string uri(std::uint16_t port) { return fmt::format("thrift://127.0.0.1:{}", port); }
void stay_silent(const Stream& client) { client.wait_for_hang_up(); }

/// Accepts set_ugi, and leaves the next call to `answer`.
std::function<void(const Stream&)> after_greeting(std::function<void(const Stream&)> answer) {
  return [answer = std::move(answer)](const Stream& client) {
    client.write(names_reply(client.read_message().method, "etl"));
    client.read_message();
    answer(client);
  };
}

TEST(Failover, GoesPastDeadEndpointsAndThenAvoidsThem) {
  const ClosedPort closed;
  const LoopbackServer rude([](const Stream& /*client*/) {});
  ClientSettings settings = settings_for({closed.port(), rude.port(), real_port()});
  settings.connection_lifetime = 1ms;
  CallLog log;
  const auto store = open_thrift_metastore(settings, log.observer());
  EXPECT_THAT(store->list_databases(), Contains("default"));
  EXPECT_THAT(log.take(),
              ElementsAre(StartsWith("connect: "), StartsWith("set_ugi: "), "set_ugi", "get_all_databases"));
  std::this_thread::sleep_for(settings.connection_lifetime);
  EXPECT_THAT(store->list_databases(), Contains("default"));
  EXPECT_THAT(log.take(), ElementsAre("set_ugi", "get_all_databases"));
}

TEST(Failover, ASilentEndpointLeavesTimeForTheNext) {
  const LoopbackServer silent(stay_silent);
  const CallScope scope({.deadline = std::chrono::steady_clock::now() + 4s});
  EXPECT_THAT(open({silent.port(), real_port()})->list_databases(), Contains("default"));
}

TEST(Failover, WithNoTimeoutSetEveryThreadHearsOfEachUriAndItsFailure) {
  const ClosedPort closed;
  const LoopbackServer silent(stay_silent);
  ClientSettings settings = settings_for({closed.port(), silent.port()});
  settings.connect_attempts = 1;
  const auto store = open_thrift_metastore(settings);
  detail::parallel_for(12, 12, [&](std::size_t /*thread*/) {
    try {
      static_cast<void>(store->list_databases());
      ADD_FAILURE();
    } catch (const ConnectionError& error) {
      EXPECT_THAT(error.what(), AllOf(HasSubstr(uri(closed.port()) + ": Connection refused"),
                                      HasSubstr(uri(silent.port()) + ": timed out")));
    }
  });
  // Those that queued did not start attempts of their own.
  EXPECT_EQ(silent.connections(), 4);
}

TEST(Failover, MakesAsManyPassesAsConfigured) {
  const LoopbackServer rude([](const Stream& /*client*/) {});
  ClientSettings settings = settings_for({rude.port()});
  settings.connect_attempts = 5;
  settings.retry_delay = 1ms;
  CallLog log;
  EXPECT_ERROR(open_thrift_metastore(settings, log.observer())->list_databases(), ConnectionError,
               "10000 is HiveServer2's");
  EXPECT_THAT(log.take(), SizeIs(5));
}

TEST(Failover, ResolvesNames) {
  ClientSettings settings = settings_for({real_port()});
  settings.endpoints[0].host = "localhost";
  EXPECT_THAT(open_thrift_metastore(settings)->list_databases(), Contains("default"));
}

TEST(Pool, ReplacesStaleConnectionsWithoutSpendingARetry) {
  const ScratchDatabase scratch(real_port());
  FaultProxy proxy(real_port());
  ClientSettings settings = settings_for({proxy.port()});
  settings.failure_retries = 0;
  const auto store = open_thrift_metastore(settings);
  static_cast<void>(store->list_databases());
  proxy.server().hang_up_all();
  store->create_table(sample_table({scratch.db, "t"}), {});
  EXPECT_EQ(proxy.calls("set_ugi"), 2);
}

TEST(Pool, RepeatsReadsAsOftenAsConfiguredAndReportsEachAttempt) {
  FaultProxy proxy(real_port());
  CallLog log;
  const auto store = open_thrift_metastore(settings_for({proxy.port()}), log.observer());
  proxy.spoil("get_all_databases", [](const Exchange& /*exchange*/) {}, 3);
  EXPECT_ERROR(store->list_databases(), ConnectionError, "get_all_databases on " + uri(proxy.port()));
  static_cast<void>(log.take());
  EXPECT_THAT(store->list_databases(), Contains("default"));
  EXPECT_THAT(log.take(), ElementsAre("set_ugi", "get_all_databases: the peer closed the connection", "set_ugi",
                                      "get_all_databases"));
}

TEST(Pool, OpensAsManyConnectionsAsAllowedAndNoMore) {
  std::latch all_in_use(4);
  const LoopbackServer server(after_greeting([&](const Stream& client) {
    all_in_use.arrive_and_wait();
    while (true) {
      client.write(names_reply("get_all_databases", "default"));
      client.read_message();
    }
  }));
  const auto store = open({server.port()});
  detail::parallel_for(200, 16,
                       [&](std::size_t /*i*/) { EXPECT_THAT(store->list_databases(), ElementsAre("default")); });
  EXPECT_EQ(server.connections(), 4);
}

TEST(Limits, CancellationEndsACallAndAWaitForAConnection) {
  std::stop_source stop;
  const LoopbackServer server(after_greeting([&](const Stream& client) {
    std::this_thread::sleep_for(50ms);
    stop.request_stop();
    stay_silent(client);
  }));
  ClientSettings settings = settings_for({server.port()});
  settings.max_connections = 1;
  const auto store = open_thrift_metastore(settings);
  detail::parallel_for(2, 2, [&](std::size_t /*thread*/) {
    const CallScope scope({.stop = stop.get_token()});
    EXPECT_ERROR(store->list_databases(), Cancelled, "");
  });
}

TEST(Limits, ADeadlineEndsAReplyThatTrickles) {
  const LoopbackServer server(after_greeting([](const Stream& client) {
    client.write(reply("get_all_databases") + field(list, 0) + char{wire::string} + number(1) + number(1'000'000));
    for (;; std::this_thread::sleep_for(5ms)) client.write("x");
  }));
  const CallScope scope({.deadline = std::chrono::steady_clock::now() + 300ms});
  EXPECT_ERROR(open({server.port()})->list_databases(), ConnectionError, "timed out");
}

TEST(Limits, SettingsThatCannotWorkAreRefused) {
  EXPECT_ERROR(open({}), ConfigError, "URI");
  ClientSettings settings = settings_for({1});
  settings.max_connections = 0;
  EXPECT_ERROR(open_thrift_metastore(settings), ConfigError, "at least 1");
}

TEST(Strangers, AreNamedAndNotTriedAgain) {
  const std::vector<std::pair<std::string, std::string>> answers = {
      {"HTTP/1.1 400 Bad Request\r\n\r\n", "speaks HTTP"},
      {"\x15\x03\x03\x00\x02\x02\x50"s, "speaks TLS"},
      {"\x04" + text("Invalid status -128"), "wants SASL"},
      {"", "HiveServer2"}};
  for (const auto& [bytes, cause] : answers) {
    const LoopbackServer server([&answer = bytes](const Stream& client) {
      while (true) {
        const std::string method = client.read_message().method;
        client.write(answer.empty() ? unknown_method_reply(method) : answer);
      }
    });
    EXPECT_ERROR(open({server.port()})->list_databases(), Error, cause);
    EXPECT_EQ(server.connections(), 1) << cause;
  }
}

TEST(OldServers, AnUnknownMethodIsAskedForOnce) {
  const ScratchDatabase scratch(real_port());
  scratch.create_table("t");
  scratch.store->create_table({.database = scratch.db, .name = "v", .type = "VIRTUAL_VIEW"}, {});
  FaultProxy proxy(real_port());
  proxy.spoil("get_tables_by_type",
              [](const Exchange& exchange) { exchange.client.write(unknown_method_reply("get_tables_by_type")); });
  const auto store = open({proxy.port()});
  for (int i = 0; i < 2; ++i) EXPECT_THAT(store->list_views(scratch.db), ElementsAre("v"));
  EXPECT_EQ(proxy.calls("get_tables_by_type"), 1);
}

TEST(Errors, HoldNoPieceOfASecretAndNoTerminalControl) {
  FaultProxy proxy(real_port());
  proxy.spoil("create_table", [](const Exchange& exchange) {
    exchange.client.write(exception_reply("create_table", 3, "\x1b[2J INSERT ('tr0ub4dor''s-hors&') x://u:other@h/d"));
  });
  TableRecord table = sample_table({"default", "never_sent"});
  table.parameters["flink.password"] = "tr0ub4dor's-horse-staple";
  try {
    open({proxy.port()})->create_table(table, {});
    FAIL();
  } catch (const MetastoreError& error) {
    EXPECT_THAT(error.what(), AllOf(HasSubstr("INSERT"), Not(ContainsRegex("tr0|dor|hors|other|\x1b"))));
  }
}

long peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

TEST(BadReplies, GiveAnErrorInBoundedMemory) {
  const std::string start = reply("get_table_objects_by_name_req");
  const std::string tables = start + field(record, 0) + field(list, 1);
  const std::string table = tables + char{record} + number(1);
  std::string nested = table;
  std::string many_lists = tables + char{record} + number(60'000);
  for (int i = 0; i < 100'000; ++i) nested += field(record, 99);
  for (int i = 0; i < 200; ++i) {
    many_lists += field(list, 8) + char{record} + number(60'000) + std::string(60'001, stop);
  }
  const std::vector<std::pair<std::string, std::string>> replies = {
      {"SSH-2.0-OpenSSH_9.2\r\n", "makes no sense"},
      {names_reply("another_method", "x"), "not an answer"},
      {start + char{stop}, "no result"},
      {start + field(record, 0) + char{stop} + char{stop}, "makes no sense"},
      {start + field(static_cast<Type>(77), 5), "makes no sense"},
      {tables + char{record} + number(0xffffffff), "makes no sense"},
      {nested, "makes no sense"},
      {tables + char{record} + number(0x7fffffff), "limit"},
      {tables + char{record} + number(5'000'000) + std::string(5'000'000, stop), "too large"},
      {tables + char{i8} + number(5'000'000) + std::string(5'000'000, stop), "too large"},
      {many_lists, "too large"},
      {tables + char{record} + number(60'000), "closed the connection"},
      {table + field(wire::string, 1) + number(0x7fffffff), "limit"},
      {table + field(wire::string, 1) + number(100'000'000), "closed the connection"},
      {table + field(map, 9) + char{wire::string} + char{wire::string} + number(50'000'000), "too large"}};
  const long before = peak_megabytes();
  for (const auto& [bytes, cause] : replies) {
    const LoopbackServer server(after_greeting([&answer = bytes](const Stream& client) { client.write(answer); }));
    EXPECT_ERROR(open({server.port()})->get_tables("db", Names{"t"}), Error, cause);
  }
#ifdef __SANITIZE_THREAD__
  constexpr int shadow_factor = 3;  // The thread sanitizer keeps a shadow of every byte that is touched.
#else
  constexpr int shadow_factor = 1;
#endif
  EXPECT_LT(peak_megabytes() - before, 400 * shadow_factor);
}

TEST(BadReplies, AnEndlessReplyStopsAtTheLimit) {
  const LoopbackServer server(after_greeting([](const Stream& client) {
    client.write(reply("get_all_databases"));
    while (true) client.write(field(wire::string, 9) + text(std::string(1000, 'x')));
  }));
  ClientSettings settings = settings_for({server.port()});
  settings.max_message_bytes = 100'000;
  EXPECT_ERROR(open_thrift_metastore(settings)->list_databases(), LimitExceeded, "100000 bytes");
}

TEST(BadReplies, EveryTruncationOfARealReplyIsAnErrorAndNoDamageCrashes) {
  const ScratchDatabase scratch(real_port());
  scratch.create_table("t");
  FaultProxy proxy(real_port());
  std::mutex mutex;
  std::string next;
  proxy.spoil("get_table_req", [&](const Exchange& exchange) {
    const std::lock_guard lock(mutex);
    exchange.client.write(next = exchange.run());
  });
  ASSERT_TRUE(open({proxy.port()})->get_table({scratch.db, "t"}));
  const LoopbackServer server(after_greeting([&](const Stream& client) {
    const std::lock_guard lock(mutex);
    client.write(next);
  }));
  ClientSettings settings = settings_for({server.port()});
  settings.failure_retries = 0;
  const auto swap_next = [&](std::string bytes) {
    const std::lock_guard lock(mutex);
    return std::exchange(next, std::move(bytes));
  };
  const auto read = [&](std::string bytes) {
    swap_next(std::move(bytes));
    return open_thrift_metastore(settings)->get_table({scratch.db, "t"});
  };

  const std::string whole = swap_next({});
  for (std::size_t size = 0; size < whole.size(); size += 3) {
    EXPECT_ERROR(read(whole.substr(0, size)), ConnectionError, "closed the connection") << size;
  }
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string damaged = whole;
    damaged[random() % whole.size()] = static_cast<char>(random());
    refused += fails_with<Error>([&] { read(damaged); }, "") ? 1 : 0;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace hivelink::test

#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <limits>

#include "catalog/contract_core.hpp"
#include "hivelink/call_scope.hpp"
#include "hivelink/embedded_metastore.hpp"
#include "hivelink/hive_catalog.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace hivelink::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;

using Connection = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;

Connection run_sql(const fs::path& file, const std::string& script) {
  sqlite3* opened = nullptr;
  sqlite3_open(file.c_str(), &opened);
  Connection connection(opened, sqlite3_close);
  EXPECT_EQ(sqlite3_exec(opened, script.c_str(), nullptr, nullptr, nullptr), SQLITE_OK) << sqlite3_errmsg(opened);
  return connection;
}

/// Runs `work` in a process of its own, which exits with 1 if that throws.
pid_t spawn(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    work();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    _exit(1);
  }
  _exit(0);
}

int wait_for(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

class Embedded : public ::testing::Test {
 protected:
  [[nodiscard]] std::unique_ptr<HiveCatalog> open(HiveCatalogOptions options = {}) const {
    return std::make_unique<HiveCatalog>(open_embedded_metastore(file), std::move(options));
  }

  TempDir scratch;
  fs::path file = scratch.path() / "metastore.db";
  const ObjectPath table{"default", "t"};
};

TEST_F(Embedded, ReadsCreateNothingAndTheFirstWriteAPrivateFile) {
  file = scratch.path() / "a b" / "订单?x=1" / "metastore.db";
  const auto reader = open();
  EXPECT_THAT(reader->list_databases(), ElementsAre("default"));
  EXPECT_FALSE(reader->drop_table(table, IfMissing::ignore));
  EXPECT_TRUE(fs::is_empty(scratch.path()));

  const auto writer = open();
  writer->create_table(table, kafka_table(), IfExists::fail);
  EXPECT_EQ(as_declared(reader->get_table(table)), kafka_table());
  for (const auto& entry : fs::directory_iterator(file.parent_path())) {
    EXPECT_EQ(entry.status().permissions(), fs::perms::owner_read | fs::perms::owner_write) << entry;
  }
}

TEST_F(Embedded, ADropSearchesEveryTableForSharedFilesUnlessLimited) {
  const auto catalog = open();
  for (int i = 0; i < 3100; ++i)
    catalog->create_table({"default", "f" + std::to_string(i)}, kafka_table(), IfExists::fail);
  catalog->create_table(table, hive_table(), IfExists::fail);
  const std::string location = catalog->get_table(table).storage.value().location;
  const fs::path data = fs::path(location.substr(std::string_view("file:").size())) / "part-0";
  scratch.write(data, "rows");
  Table external = hive_table();
  external.external = true;
  external.storage = Storage{.location = location};
  catalog->create_database("last", {}, IfExists::fail);
  catalog->create_table({"last", "borrower"}, external, IfExists::fail);

  catalog->drop_table(table, IfMissing::fail);
  EXPECT_TRUE(fs::exists(data));

  std::string hints;
  const auto limited =
      open({.shared_files_search_limit = 10, .warn = [&](const Diagnostic& told) { hints += told.hint; }});
  limited->create_table(table, hive_table(), IfExists::fail);
  limited->drop_table(table, IfMissing::fail);
  EXPECT_FALSE(fs::exists(data));
  EXPECT_THAT(hints, ::testing::HasSubstr("not every other table and partition could be checked"));
}

TEST_F(Embedded, ADropReadsOnlySoManyPartitionsOfOtherTables) {
  std::string hints;
  const auto catalog = open({.warn = [&](const Diagnostic& told) { hints += told.hint; }});
  const ObjectPath large{"default", "large"};
  catalog->create_table(large, hive_table({{"n", DataType::integer()}}), IfExists::fail);
  const auto hints_with = [&](int partitions) {
    std::vector<Partition> all(partitions);
    for (int n = 0; n < partitions; ++n) all[n].spec = {{"n", std::to_string(n)}};
    catalog->add_partitions(large, all, IfExists::ignore);
    catalog->create_table(table, hive_table(), IfExists::fail);
    catalog->drop_table(table, IfMissing::fail);
    return hints;
  };
  EXPECT_EQ(hints_with(100), "");
  EXPECT_THAT(hints_with(50'000), ::testing::HasSubstr("not every other table and partition"));
}

TEST_F(Embedded, AForeignOrNewerFileIsLeftAsItWas) {
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[&] { scratch.write(file, "CREATE TABLE t (a INT);\n"); }, "not a database"},
      {[&] { scratch.write(file, "\n"); }, "another program"},
      {[&] { run_sql(file, "CREATE TABLE tables (a)"); }, "another program"},
      {[&] {
         open()->create_table(table, kafka_table(), IfExists::fail);
         run_sql(file, "PRAGMA user_version = 2");
       },
       "format version 2"},
  };
  for (const auto& item : cases) {
    fs::remove(file);
    item.first();
    const std::string before = read_file(file);
    EXPECT_ERROR(open()->list_databases(), IoError, item.second);
    EXPECT_ERROR(open()->create_database("db", {}, IfExists::fail), IoError, file.string());
    EXPECT_EQ(read_file(file), before);
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
  }
  file = scratch.path();
  EXPECT_ERROR(open()->list_databases(), IoError, "not a file");
}

TEST_F(Embedded, ADamagedRecordIsAnError) {
  open()->create_table(table, kafka_table(), IfExists::fail);
  run_sql(file, "UPDATE tables SET record = '{\"name\": 1}'");
  EXPECT_ERROR(open()->get_table(table), IoError, "damaged");
}

TEST_F(Embedded, ProcessesShareOneStoreFromItsFirstWrite) {
  constexpr int processes = 4;
  constexpr int rounds = 10;
  std::vector<pid_t> children;
  children.reserve(processes);
  for (int p = 0; p < processes; ++p) {
    children.push_back(spawn([&] {
      const auto catalog = open();
      catalog->create_table(table, hive_table({{"n", DataType::integer()}}), IfExists::ignore);
      for (int i = 0; i < rounds; ++i) {
        const std::string name = "t_" + std::to_string(p) + "_" + std::to_string(i);
        catalog->create_table({"default", name}, kafka_table(), IfExists::fail);
        catalog->alter_table(table, [&](Table& stored) { stored.options[name] = "seen"; }, IfMissing::fail);
        catalog->add_partitions(table, numbered_partitions(i + 1), IfExists::ignore);
      }
    }));
  }
  for (const pid_t child : children) EXPECT_EQ(wait_for(child), 0);
  EXPECT_EQ(open()->list_tables("default").size(), (processes * rounds) + 1U);
  EXPECT_EQ(open()->get_table(table).options.size(), (processes * rounds) + 1U);
  EXPECT_EQ(open()->list_partitions(table).size(), static_cast<std::size_t>(rounds));
}

TEST_F(Embedded, AKilledWriterKeepsWhatItWasToldIsDone) {
  open()->create_table(table, hive_table({{"n", DataType::integer()}}), IfExists::fail);
  const auto die = [](std::size_t, std::size_t) { std::raise(SIGKILL); };
  EXPECT_EQ(wait_for(spawn([&] { open()->add_partitions(table, numbered_partitions(3000), IfExists::fail, die); })),
            SIGKILL);
  EXPECT_EQ(open()->add_partitions(table, numbered_partitions(3000), IfExists::ignore), 2000U);
}

// tests/thrift/failover_test.cpp does the same on a real server.
TEST_F(Embedded, FortyThousandPartitionsStreamInOrder) {
  const auto catalog = open();
  catalog->create_table(table, hive_table({{"n", DataType::integer()}}), IfExists::fail);
  EXPECT_EQ(catalog->add_partitions(table, numbered_partitions(40'000), IfExists::fail), 40'000U);
  std::vector<std::string> values;
  catalog->get_partitions(table, {}, [&](Partition&& partition) { values.push_back(*partition.spec["n"]); });
  EXPECT_EQ(values.size(), 40'000U);
  EXPECT_TRUE(std::ranges::adjacent_find(values, std::greater_equal{}) == values.end());

  std::vector<PartitionSpec> doomed = catalog->list_partitions(table, {.filter = "n < 1100"});
  doomed.push_back({{"n", "99999"}});
  EXPECT_ERROR(catalog->drop_partitions(table, doomed, IfMissing::fail), PartitionNotFound, "n=99999");
  EXPECT_EQ(catalog->drop_partitions(table, doomed, IfMissing::ignore), 1100U);
}

TEST_F(Embedded, AWaitForAnotherWriterEndsWithTheCallsDeadline) {
  open()->create_table(table, kafka_table(), IfExists::fail);
  const Connection holder = run_sql(file, "BEGIN IMMEDIATE");
  EXPECT_TRUE(open()->table_exists(table));
  const CallScope scope({.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50)});
  EXPECT_ERROR(open()->create_database("db", {}, IfExists::fail), ConnectionError, "");
}

TEST_F(Embedded, FilesOutsideTheWarehouseAreNeverDeleted) {
  const fs::path data = scratch.write("data/part-0", "1");
  fs::create_directories(scratch.path() / "warehouse");
  fs::create_directory_symlink(data.parent_path(), scratch.path() / "warehouse" / "link");
  std::string said;
  const auto catalog = open({.warn = [&](const Diagnostic& warning) { said += warning.message; }});
  for (const char* place : {"data", "warehouse/../data", "warehouse/link", "warehouse/link/part-0", ""}) {
    Table managed = hive_table();
    managed.options["hive.location-uri"] = "file:" + (scratch.path() / place).string();
    catalog->create_table(table, managed, IfExists::fail);
    catalog->drop_table(table, IfMissing::fail);
    EXPECT_TRUE(fs::exists(data)) << place;
    std::error_code exists;
    fs::create_directory_symlink(data.parent_path(), scratch.path() / "warehouse" / "link", exists);
  }
  EXPECT_THAT(said, ::testing::HasSubstr("deletes only in its own warehouse"));
}

TEST_F(Embedded, AStoreOfVersionOneKeepsOpening) {
  run_sql(file, read_file(HIVELINK_SOURCE_DIR "/tests/catalog/store_version_1.sql"));
  const auto catalog = open();
  EXPECT_EQ(catalog->get_database("shop").properties, (Properties{{"team", "sales"}}));
  EXPECT_EQ(catalog->get_table({"shop", "orders"}).columns.at(0), (Column{"id", DataType::bigint().not_null()}));
  EXPECT_THAT(catalog->list_views("shop"), ElementsAre("recent"));
  EXPECT_EQ(catalog->get_function({"shop", "twice"}),
            (Function{"example.Twice", FunctionLanguage::scala, {{ResourceKind::jar, "file:///lib/twice.jar"}}}));

  const ObjectPath events{"shop", "events"};
  const Table stored = catalog->get_table(events);
  EXPECT_EQ(stored.primary_key, (PrimaryKey{{"id"}, "pk"}));
  EXPECT_EQ(stored.storage.value().sort_columns, (std::vector<SortColumn>{{"id", false}}));
  const PartitionSpec spec{{"dt", "a/b"}};
  EXPECT_EQ(catalog->get_partition(events, spec).location, "file:/data/events/dt=a%2Fb");
  EXPECT_EQ(catalog->get_column_statistics(events, spec).at("price"),
            (ColumnStatistics{.kind = StatisticsKind::floating,
                              .null_count = 1,
                              .min = -0.5,
                              .max = std::numeric_limits<double>::infinity()}));
  check_contract_core(*catalog);
}

}  // namespace
}  // namespace hivelink::test

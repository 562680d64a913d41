// Every call of Metastore on real servers, with no faults.

#include "fixture.hpp"
#include "hivelink/detail/parallel.hpp"
#include "hivelink/hive_catalog.hpp"

namespace hivelink::test {
namespace {

using namespace ::testing;

class Calls : public OnEachServer {};
INSTANTIATE_ON_EACH_SERVER(Calls);

TEST_P(Calls, TellsTheVersion) {
  const std::map<std::string, std::pair<ServerGeneration, std::string>> expected = {
      {"2.3", {ServerGeneration::hive2, "2.x"}},
      {"3.1", {ServerGeneration::hive3, "3.x"}},
      {"4.0", {ServerGeneration::hive4, "4.0.1"}}};
  const ServerInfo info = store->server_info();
  EXPECT_EQ(std::pair(info.generation, info.version), expected.at(GetParam()));
}

TEST_P(Calls, ColdListingTakesTwoRoundTripsAndAWarmCreateOne) {
  CallLog log;
  const auto cold = open_thrift_metastore(settings_for({port()}), log.observer());
  EXPECT_THAT(log.take(), IsEmpty());
  EXPECT_THAT(cold->list_tables(db), IsEmpty());
  EXPECT_THAT(log.take(), ElementsAre("set_ugi", "get_all_tables"));
  cold->create_table(sample_table({db, "t"}), {});
  EXPECT_THAT(log.take(), ElementsAre("create_table"));
}

TEST_P(Calls, Databases) {
  EXPECT_THAT(store->list_databases(), IsSupersetOf(Names{"default", db}));
  EXPECT_ERROR(store->create_database({.name = db}), DatabaseAlreadyExists, db);
  DatabaseRecord database = store->get_database(db).value();
  EXPECT_EQ(database.owner, "etl");
  database.parameters["team"] = "ads";
  store->alter_database(database);
  EXPECT_EQ(store->get_database(db)->parameters, database.parameters);
  EXPECT_EQ(store->get_database(db)->location, database.location);
  create_table("t");
  EXPECT_ERROR(store->drop_database(db, Files::keep), DatabaseNotEmpty, db);
}

TEST_P(Calls, MissingDatabase) {
  const std::string missing = db + "_missing";
  EXPECT_FALSE(store->get_database(missing));
  EXPECT_FALSE(store->get_table({missing, "t"}));
  EXPECT_FALSE(store->get_function({missing, "f"}));
  EXPECT_THAT(store->list_tables(missing), IsEmpty());
  EXPECT_THAT(store->list_views(missing), IsEmpty());
  EXPECT_THAT(store->list_functions(missing), IsEmpty());
  EXPECT_ERROR(store->get_tables(missing, Names{"t"}), DatabaseNotFound, missing);
  EXPECT_ERROR(store->alter_database({.name = missing}), DatabaseNotFound, missing);
  EXPECT_ERROR(store->drop_database(missing, Files::keep), DatabaseNotFound, missing);
  EXPECT_ERROR(store->create_table(sample_table({missing, "t"}), {}), DatabaseNotFound, missing);
  EXPECT_ERROR(store->create_function({missing, "f", "a.B"}), DatabaseNotFound, missing);
}

TEST_P(Calls, ADatabaseNameCannotNameACatalog) {
  EXPECT_ERROR(store->drop_database("@hive#" + db, Files::keep), InvalidArgument, "catalog");
  EXPECT_TRUE(store->get_database(db));
}

TEST_P(Calls, Tables) {
  TableRecord table = sample_table({db, "t"});
  table.storage.bucket_count = 4;
  table.storage.bucket_columns = {"id"};
  table.storage.sort_columns = {{"name", false}};
  table.storage.skewed_columns = {"name"};
  table.storage.skewed_values = {{"a"}, {"b"}};
  table.storage.serde_parameters = {{"field.delim", "\t"}};
  store->create_table(table, {});
  EXPECT_ERROR(store->create_table(table, {}), TableAlreadyExists, "`t`");
  store->create_table({.database = db, .name = "v", .type = "VIRTUAL_VIEW", .view_original_text = "SELECT 1"}, {});

  TableRecord stored = store->get_table({db, "t"}).value();
  EXPECT_EQ(stored.owner, "etl");
  EXPECT_EQ(stored.columns, table.columns);
  EXPECT_THAT(stored.storage.location, EndsWith("/t"));
  table.storage.location = stored.storage.location;
  EXPECT_EQ(stored.storage, table.storage);
  EXPECT_THAT(store->list_tables(db), UnorderedElementsAre("t", "v"));
  EXPECT_THAT(store->list_views(db), ElementsAre("v"));
  EXPECT_THAT(store->get_tables(db, Names{"t", "missing", "v"}), SizeIs(2));
  EXPECT_THAT(store->get_tables(db, {}), IsEmpty());

  stored.name = "v";
  EXPECT_ERROR(store->alter_table({db, "t"}, stored, {}), TableAlreadyExists, "`v`");
  stored.name = "u";
  store->alter_table({db, "t"}, stored, {});
  EXPECT_ERROR(store->alter_table({db, "t"}, stored, {}), TableNotFound, "`t`");
  store->drop_table({db, "u"}, Files::remove_if_managed);
  EXPECT_ERROR(store->drop_table({db, "u"}, Files::keep), TableNotFound, "`u`");
  EXPECT_THAT(store->list_tables(db), ElementsAre("v"));
}

TEST_P(Calls, CascadeReachesPartitions) {
  TableRecord table = create_table("t");
  store->add_partitions(table, sample_partitions(table, {"a"}), IfExists::fail);
  table.columns.push_back({"added", "date"});
  store->alter_table({db, "t"}, table, {.cascade = Cascade::yes});
  EXPECT_EQ(*store->get_partitions({db, "t"}, Names{"dt=a"}).at(0).columns, table.columns);
}

TEST_P(Calls, AStaleAlterIsAConflict) {
  const TableRecord table = create_table("t");
  const auto [first, options] = with_parameter(table, "first");
  store->alter_table({db, "t"}, first, options);
  EXPECT_ERROR(store->alter_table({db, "t"}, with_parameter(table, "second").first, options), Conflict, "`t`");
}

TEST_P(Calls, OnlyHive3MissesAnAlterThatArrivesBetweenOurCheckAndOurWrite) {
  const auto [ours, options] = with_parameter(create_table("t"), "ours");
  FaultProxy proxy(port());
  proxy.spoil("alter_table_with_environment_context", [&](const FaultProxy::Exchange& exchange) {
    store->alter_table({db, "t"}, with_parameter(*store->get_table({db, "t"}), "theirs").first, {});
    exchange.client.write(exchange.run());
  });
  const auto client = open_thrift_metastore(settings_for({proxy.port()}));
  if (GetParam() == "3.1") {
    client->alter_table({db, "t"}, ours, options);
  } else {
    EXPECT_ERROR(client->alter_table({db, "t"}, ours, options), Conflict, "`t`");
  }
  EXPECT_EQ(store->get_table({db, "t"})->parameters.contains("theirs"), GetParam() != "3.1");
}

TEST_P(Calls, ThreadsOfOneClientLoseNoAlter) {
  create_table("t");
  HiveCatalog catalog(store);
  const Names keys = numbered("key", 8);
  detail::parallel_for(keys.size(), keys.size(), [&](std::size_t i) {
    catalog.alter_table({db, "t"}, [&](Table& table) { table.options[keys[i]] = "set"; }, IfMissing::fail);
  });
  const Properties stored = store->get_table({db, "t"})->parameters;
  for (const std::string& key : keys) EXPECT_TRUE(stored.contains(key)) << key;
}

TEST_P(Calls, Constraints) {
  const ConstraintRecords key{.primary_key = PrimaryKey{{"name", "id"}, db + "_pk"}};
  const ConstraintRecords not_null{.not_null = {{"id", db + "_nn"}}};
  create_table("t", key);
  EXPECT_EQ(store->get_constraints({db, "t"}), key);
  store->drop_constraint({db, "t"}, db + "_pk");
  EXPECT_EQ(store->get_constraints({db, "t"}), ConstraintRecords{});
  EXPECT_ERROR(store->add_constraints({db, "missing"}, key), TableNotFound, "missing");
  if (GetParam() == "2.3") {
    EXPECT_ERROR(store->add_constraints({db, "t"}, not_null), Unsupported, "NOT NULL");
    EXPECT_ERROR(create_table("u", not_null), Unsupported, "NOT NULL");
    EXPECT_FALSE(store->get_table({db, "u"}));
    return;
  }
  store->add_constraints({db, "t"}, not_null);
  EXPECT_EQ(store->get_constraints({db, "t"}), not_null);
  create_table("u", {.not_null = {{"id"}, {"name"}}});
  EXPECT_THAT(store->get_constraints({db, "u"}).not_null, SizeIs(2));
}

TEST_P(Calls, Partitions) {
  const TableRecord table = create_table("t");
  const ObjectPath path{db, "t"};
  EXPECT_EQ(store->add_partitions(table, sample_partitions(table, {"a", "b"}), IfExists::fail), 2);
  EXPECT_ERROR(store->add_partitions(table, sample_partitions(table, {"c", "b"}), IfExists::fail),
               PartitionAlreadyExists, "dt=b");
  EXPECT_EQ(store->add_partitions(table, sample_partitions(table, {"c", "b"}), IfExists::ignore), 1);
  EXPECT_THAT(store->filter_partitions(path, "dt > 'a'", 2), Optional(SizeIs(2)));
  EXPECT_FALSE(store->filter_partitions(path, "dt > 'a'", 1));
  EXPECT_FALSE(store->filter_partitions(path, "not a filter", 9));

  std::vector<PartitionRecord> stored = store->get_partitions(path, Names{"dt=a", "dt=missing", "dt=b"});
  ASSERT_THAT(stored, SizeIs(2));
  EXPECT_EQ(stored[0].columns, stored[1].columns);
  PartitionRecord partition = store->get_partitions(path, Names{"dt=a"}).at(0);
  partition.values = {"b"};
  EXPECT_ERROR(store->alter_partition(table, Names{"a"}, partition), PartitionAlreadyExists, "dt=b");
  partition.values = {"d"};
  store->alter_partition(table, Names{"a"}, partition);
  EXPECT_ERROR(store->alter_partition(table, Names{"a"}, partition), PartitionNotFound, "dt=a");

  EXPECT_ERROR(store->drop_partitions(path, Names{"dt=b", "dt=a"}, IfMissing::fail, Files::keep), PartitionNotFound,
               "dt=a");
  EXPECT_EQ(store->drop_partitions(path, Names{"dt=b", "dt=a"}, IfMissing::ignore, Files::keep), 1);
  EXPECT_THAT(store->list_partition_names(path, {}), UnorderedElementsAre("dt=c", "dt=d"));
  EXPECT_THAT(store->list_partition_names({db, "missing"}, {}), IsEmpty());
  EXPECT_ERROR(store->add_partitions(sample_table({db, "missing"}), sample_partitions(table, {"a"}), IfExists::ignore),
               TableNotFound, "missing");
}

TEST_P(Calls, PartitionValuesAreNeverPatterns) {
  const TableRecord table = create_table("t");
  const Names values = {"a/b", "10:30", "x+y", "50%", "a b", "a.b", "a_b", "axb", "(", "a", ".*", "A", "订单"};
  store->add_partitions(table, sample_partitions(table, values), IfExists::fail);
  for (const std::string& value : values) {
    const Names names = store->list_partition_names({db, "t"}, Names{value});
    ASSERT_THAT(names, SizeIs(1)) << value;
    EXPECT_THAT(store->get_partitions({db, "t"}, names).at(0).values, ElementsAre(value));
    EXPECT_EQ(store->drop_partitions({db, "t"}, names, IfMissing::fail, Files::keep), 1);
  }
}

TEST_P(Calls, Functions) {
  const ObjectPath path{db, "f"};
  store->create_function({db, "f", "a.B", "", {{ResourceKind::archive, "file:/a.zip"}}});
  EXPECT_ERROR(store->create_function({db, "f", "a.B"}), FunctionAlreadyExists, "`f`");
  EXPECT_THAT(store->list_functions(db), ElementsAre("f"));
  FunctionRecord function = store->get_function(path).value();
  EXPECT_EQ(function.owner, "etl");
  EXPECT_THAT(function.resources, ElementsAre(Resource{ResourceKind::archive, "file:/a.zip"}));
  function.class_name = "a.C";
  function.resources = {{ResourceKind::jar, "file:/c.jar"}};
  store->alter_function(function);
  EXPECT_EQ(store->get_function(path)->class_name, "a.C");
  EXPECT_EQ(store->get_function(path)->resources, function.resources);
  FunctionRecord too_long = function;
  too_long.resources[0].uri.append(5000, 'x');
  EXPECT_ERROR(store->alter_function(too_long), MetastoreError, "longer");
  EXPECT_EQ(store->get_function(path)->resources, function.resources);
  store->drop_function(path);
  EXPECT_FALSE(store->get_function(path));
  EXPECT_ERROR(store->alter_function(function), FunctionNotFound, "`f`");
}

TEST_P(Calls, ColumnStatistics) {
  using enum StatisticsKind;
  const std::string nines(38, '9');
  const std::vector<std::pair<std::string, hivelink::ColumnStatistics>> cases = {
      {"boolean", {.kind = boolean, .null_count = 1, .true_count = 2, .false_count = 3}},
      {"bigint", {integer, 1, 2, std::int64_t{-5}, std::int64_t{1} << 40}},
      {"int", {integer, 1, 2}},
      {"double", {floating, 1, 2, -0.5, 1e300}},
      {"decimal(9,2)", {decimal, 1, 2, "-0.05", "1280.50"}},
      {"decimal(38,0)", {decimal, 1, 2, "-" + nines, nines}},
      {"decimal(12,12)", {decimal, 1, 2, "0.000000000000", "0.000000000001"}},
      {"string", {.kind = string, .distinct_count = 2, .max_length = 9, .average_length = 4.5}},
      {"binary", {.kind = binary, .max_length = 9, .average_length = 4.5}},
      {"date", {date, 1, 2, std::int64_t{-1}, std::int64_t{20000}}},
      {"timestamp", {timestamp, 1, 2, std::int64_t{0}, std::int64_t{1'700'000'000}}}};
  TableRecord table = sample_table({db, "t"});
  ColumnStatisticsMap statistics;
  for (const auto& [type, figures] : cases) {
    table.columns.push_back({"c" + std::to_string(statistics.size()), type});
    statistics[table.columns.back().name] = figures;
  }
  store->create_table(table, {});
  store->add_partitions(table, sample_partitions(table, {"a/b"}), IfExists::fail);
  if (GetParam() != "4.0") {
    EXPECT_ERROR(store->set_column_statistics(table, "", statistics), Unsupported, "timestamps");
    statistics.erase(table.columns.back().name);
  }
  for (const std::string partition : {"dt=a%2Fb", ""}) {
    EXPECT_THAT(store->get_column_statistics(table, partition), IsEmpty());
    store->set_column_statistics(table, partition, statistics);
    ColumnStatisticsMap stored = store->get_column_statistics(table, partition);
    for (const auto& [name, figures] : statistics) EXPECT_EQ(stored[name], figures) << partition << name;
  }
  EXPECT_ERROR(store->set_column_statistics(table, "dt=missing", statistics), PartitionNotFound, "dt=missing");
  EXPECT_ERROR(store->set_column_statistics(table, "", {{"c4", {decimal, 0, 0, "1e5"}}}), InvalidArgument, "1e5");
}

TEST_P(Calls, ARawSqlErrorShowsNoSecret) {
  CallLog log;
  TableRecord table = sample_table({db, "t"});
  table.parameters["flink.password"] = "Zq7'Kx9!" + std::string(40'000, 'w');
  try {
    open_thrift_metastore(settings_for({port()}), log.observer())->create_table(table, {});
    FAIL() << "the value was stored";
  } catch (const MetastoreError& error) {
    const Names texts = {render(error.diagnostic(), "error"), log.take().at(1)};
    EXPECT_THAT(texts, Each(AllOf(HasSubstr("create_table"), Not(ContainsRegex("Zq7|Kx9|www")))));
    EXPECT_THAT(error.diagnostic().hint, HasSubstr("longer"));
  }
}

TEST_P(Calls, ANamedCatalogIsAWorldOfItsOwn) {
  ClientSettings settings = settings_for({port()});
  settings.hive_catalog = "hive";
  EXPECT_TRUE(open_thrift_metastore(settings)->get_database(db));
  settings.hive_catalog = db;
  const auto named = open_thrift_metastore(settings);
  if (GetParam() == "2.3") {
    EXPECT_ERROR(named->create_table(sample_table({db, "t"}), {}), Unsupported, "no catalogs");
    return;
  }
  EXPECT_ERROR(named->list_databases(), CatalogNotFound, "hive");

  using namespace wire;
  const TempDir folder;
  const Stream server = Stream::connect(port());
  const std::string name = field(wire::string, 1) + text(db);
  server.write(call("create_catalog") + field(record, 1) + field(record, 1) + name + field(wire::string, 3) +
               text("file:" + folder.path().string()) + std::string(3, stop));
  server.read_message();

  EXPECT_THAT(named->list_databases(), ElementsAre("default"));
  named->create_database({.name = db});
  const ObjectPath path{db, "t"};
  const ConstraintRecords constraints{PrimaryKey{{"id"}, db + "_pk"}, {{"id", db + "_nn"}}};
  named->create_table(sample_table(path), constraints);
  named->create_function({db, "f", "a.B"});
  const auto [table, options] = with_parameter(named->get_table(path).value(), "key");
  named->alter_table(path, table, options);
  named->add_partitions(table, sample_partitions(table, {"a", "b"}), IfExists::fail);
  named->set_column_statistics(table, "dt=a", {{"id", {.null_count = 7}}});
  EXPECT_EQ(named->get_column_statistics(table, "dt=a").at("id").null_count, 7);
  EXPECT_EQ(named->get_constraints(path), constraints);
  EXPECT_EQ(named->drop_partitions(path, Names{"dt=b"}, IfMissing::fail, Files::keep), 1);
  EXPECT_THAT(named->list_partition_names(path, {}), ElementsAre("dt=a"));
  EXPECT_THAT(named->get_tables(db, Names{"t"}), SizeIs(1));
  EXPECT_THAT(named->list_functions(db), ElementsAre("f"));
  EXPECT_THAT(store->list_tables(db), IsEmpty());
  EXPECT_THAT(store->list_functions(db), IsEmpty());

  remove_database(*named, db);
  EXPECT_TRUE(store->get_database(db));
  server.write(call("drop_catalog") + field(record, 1) + name + std::string(2, stop));
  server.read_message();
}

}  // namespace
}  // namespace hivelink::test

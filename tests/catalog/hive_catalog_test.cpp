#include <algorithm>
#include <filesystem>
#include <fstream>

#include "catalog/subject.hpp"
#include "hivelink/metastore_rules.hpp"
#include "hivelink/record_codec.hpp"
#include "hivelink/thrift_metastore.hpp"

namespace hivelink::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Table external_at(const std::string& location, const std::vector<Column>& keys = {}) {
  Table table = hive_table(keys);
  table.storage = Storage{.location = location};
  table.external = true;
  return table;
}

/// Puts a data file at a `file:` location.
fs::path write_data(const std::string& location) {
  const fs::path directory = location_key(location);
  fs::create_directories(directory);
  std::ofstream(directory / "part-0") << "1,a\n";
  return directory / "part-0";
}

TEST_P(OverMetastore, AnAlterKeepsWhatItDoesNotName) {
  Table table = external_at("file:" + (scratch.path() / "t").string(), {{"dt", DataType::string()}});
  table.owner = "etl";
  table.options["hive.storage.file-format"] = "orc";
  table.storage->bucket_count = 4;
  table.storage->bucket_columns = {"id"};
  table.storage->sort_columns = {{"name", false}};
  table.storage->skewed_columns = {"name"};
  table.storage->skewed_values = {{"a"}, {"b"}};
  TableRecord made = encode_table(at("t"), table).record;
  made.parameters = {
      {"EXTERNAL", "TRUE"}, {"spark.sql.create.version", "3.5"}, {"transient_lastDdlTime", "4000000000"}};
  metastore->create_table(made, {});
  const TableRecord before = *metastore->get_table(at("t"));

  alter(at("t"), [](Table& stored) { stored.options["team"] = "data"; });
  const TableRecord after = *metastore->get_table(at("t"));
  Properties expected = before.parameters;
  expected["team"] = "data";
  expected["transient_lastDdlTime"] = "4000000001";
  EXPECT_EQ(after.parameters, expected);
  EXPECT_EQ(after.storage, made.storage);
  EXPECT_EQ(after.columns, before.columns);
  EXPECT_EQ(after.type, "EXTERNAL_TABLE");
  EXPECT_EQ(after.owner, "etl");
  EXPECT_EQ(after.create_time, before.create_time);
}

TEST_P(OverMetastore, AnEditRunsAgainAfterAnotherClientsAlter) {
  const ObjectPath path = create("t", kafka_table());
  int runs = 0;
  alter(path, [&](Table& table) {
    if (++runs == 1)
      connect()->alter_table(path, [](Table& theirs) { theirs.options["theirs"] = "1"; }, IfMissing::fail);
    table.options["ours"] = "1";
  });
  EXPECT_EQ(runs, 2);
  const Properties options = catalog->get_table(path).options;
  EXPECT_TRUE(options.contains("theirs") && options.contains("ours"));

  runs = 0;
  EXPECT_ERROR(alter(path,
                     [&](Table&) {
                       ++runs;
                       throw Conflict("not what was planned");
                     }),
               Conflict, "planned");
  EXPECT_EQ(runs, 1);
}

TEST_P(OverMetastore, TablesMayShareAnUnnamedKey) {
  Table table = hive_table();
  table.primary_key = PrimaryKey{{"name", "id"}};
  validate(table);
  create("a", table);
  catalog->rename_table(at("a"), "b", IfMissing::fail);
  create("a", table);
  for (const char* name : {"a", "b"}) EXPECT_EQ(as_declared(catalog->get_table(at(name))), table);
}

TEST_P(OverMetastore, ConstraintsFollowAlters) {
  const std::vector<Edit<Table>> edits{
      [](Table& table) { table.primary_key = PrimaryKey{{"id"}}; },
      [](Table& table) { table.columns.insert(table.columns.begin() + 2, {"extra", DataType::string()}); },
      [](Table& table) { table.columns[1].comment = "changed"; },
      [&](Table& table) { table.primary_key = PrimaryKey{{"name", "id"}, "pk_" + table.comment}; },
      [](Table& table) { table.columns[0].name = table.primary_key->columns[1] = "key"; },
      [](Table& table) {
        table.columns.insert(table.columns.begin(), {"first", DataType::integer()});
        table.columns[1].type = DataType::string();
      },
      [](Table& table) {
        table.primary_key.reset();
        for (Column& column : table.columns) column.type = column.type.with_nullable(true);
      },
  };
  // A partition keeps the old list of columns alive in the server, and with it the old constraints.
  for (Table table : {hive_table(), hive_table({{"n", DataType::integer()}})}) {
    table.comment = unique_name();
    table.columns[0].type = DataType::integer();
    const ObjectPath path = create(table.comment, table);
    if (!table.partition_keys.empty()) catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
    for (std::size_t i = 0; i < edits.size(); ++i) {
      SCOPED_TRACE("edit " + std::to_string(i) + " with " + std::to_string(table.partition_keys.size()) + " keys");
      alter(path, edits[i]);
      edits[i](table);
      validate(table);
      ASSERT_EQ(as_declared(catalog->get_table(path)), table);
    }
    EXPECT_EQ(metastore->get_constraints(path), ConstraintRecords{});
  }
}

TEST_P(OverMetastore, ARefusedColumnChangeKeepsTheKey) {
  Table table = hive_table();
  table.primary_key = PrimaryKey{{"id"}};
  const Table before = catalog->get_table(create("t", table));
  const auto narrow = [](Table& stored) { stored.columns[0].type = DataType::integer(); };
  EXPECT_ERROR(alter(at("t"), narrow), InvalidArgument, "does not let bigint become int");
  EXPECT_EQ(catalog->get_table(at("t")), before);
}

TEST_P(OverMetastore, NotNullIsStoredOrRefusedBeforeAnyWrite) {
  Table table = hive_table({{"dt", DataType::string()}});
  const ObjectPath plain = create("plain", table);
  const auto edit = [](Table& stored) {
    stored.comment = "strict";
    stored.columns[1].type = stored.columns[2].type = DataType::string().not_null();
  };
  edit(table);
  if (is("hive_2_3")) {
    EXPECT_ERROR(create("strict", table), Unsupported, "column `name`: a Hive 2 metastore cannot store NOT NULL");
    EXPECT_ERROR(alter(plain, edit), Unsupported, "NOT NULL");
    EXPECT_THAT(catalog->list_tables(db), ElementsAre("plain"));
    EXPECT_EQ(catalog->get_table(plain).comment, "");
    return;
  }
  alter(plain, edit);
  EXPECT_EQ(as_declared(catalog->get_table(plain)), table);
  EXPECT_EQ(as_declared(catalog->get_table(create("strict", table))), table);
}

TEST_P(OverMetastore, TheRulesPredictTheServersTypeCheck) {
  const ServerGeneration generation = metastore->server_info().generation;
  const std::vector<std::pair<std::string, std::string>> changes{{"int", "bigint"},
                                                                 {"bigint", "int"},
                                                                 {"bigint", "decimal(5,0)"},
                                                                 {"decimal(9,2)", "float"},
                                                                 {"double", "decimal(38,2)"},
                                                                 {"string", "double"},
                                                                 {"string", "decimal(9,2)"},
                                                                 {"string", "int"},
                                                                 {"string", "char(2)"},
                                                                 {"date", "string"},
                                                                 {"timestamp", "varchar(30)"},
                                                                 {"date", "timestamp"},
                                                                 {"boolean", "string"},
                                                                 {"binary", "string"},
                                                                 {"array<int>", "array<bigint>"},
                                                                 {"array<int>", "string"},
                                                                 {"struct<a:int>", "struct<a:int,b:int>"}};
  for (const auto& [from, to] : changes) {
    TableRecord record = encode_table(at("t"), hive_table()).record;
    record.columns[0].type = from;
    metastore->create_table(record, {});
    record = *metastore->get_table(at("t"));
    record.columns[0].type = to;
    bool accepted = true;
    try {
      metastore->alter_table(at("t"), record, {});
    } catch (const Error&) {
      accepted = false;
    }
    EXPECT_EQ(is_type_change_allowed(from, to, generation), accepted) << from << " to " << to;
    metastore->drop_table(at("t"), Files::remove_if_managed);
  }
  const auto insert = [](Table& table) { table.columns.insert(table.columns.begin() + 1, {"n", DataType::bigint()}); };
  EXPECT_ERROR(alter(create("t", hive_table()), insert), InvalidArgument, "append new columns at the end");
}

TEST_P(OverMetastore, CascadeCopiesColumnsToPartitions) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::integer()}}));
  catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
  for (const auto& [cascade, count] : {std::pair(Cascade::no, 2U), std::pair(Cascade::yes, 4U)}) {
    const auto add = [](Table& table) {
      table.columns.insert(table.columns.end() - 1, {unique_name(), DataType::date()});
    };
    connect()->alter_table(path, add, IfMissing::fail, cascade);
    EXPECT_EQ(metastore->get_partitions(path, Names{"n=0"}).at(0).columns->size(), count);
  }
}

TEST_P(OverMetastore, ADropSaysWhenItDeletesFiles) {
  const auto data_of = [&](const ObjectPath& path) { return write_data(catalog->get_table(path).storage->location); };
  const fs::path managed = data_of(create("managed", hive_table()));
  const fs::path spared = data_of(create("spared", hive_table()));
  const fs::path external = data_of(create("external", external_at("")));
  EXPECT_EQ(metastore->get_table(at("external"))->type, "EXTERNAL_TABLE");
  create("generic", kafka_table());
  take_warnings();

  catalog->drop_table(at("external"), IfMissing::fail);
  catalog->drop_table(at("generic"), IfMissing::fail);
  catalog->drop_table(at("spared"), IfMissing::fail, Files::keep);
  EXPECT_EQ(take_warnings(), "");
  catalog->drop_table(at("managed"), IfMissing::fail);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("`managed` were deleted"), HasSubstr(managed.parent_path().string())));
  EXPECT_FALSE(fs::exists(managed));

  catalog->drop_database(db, IfMissing::fail, Cascade::no);
  EXPECT_TRUE(fs::exists(external));
  EXPECT_TRUE(fs::exists(spared));
}

TEST_P(OverMetastore, NoDropDeletesAnExternalTablesFiles) {
  const std::string other = db + "_other";
  catalog->create_database(other, {}, IfExists::fail);
  const auto location_of = [&](const ObjectPath& path) { return metastore->get_table(path)->storage.location; };
  const auto external_data = [&](const ObjectPath& path, const std::string& location) {
    catalog->create_table(path, external_at(location), IfExists::fail);
    return write_data(location_of(path));
  };
  const std::vector<fs::path> kept{
      external_data(at("a_in_the_database"), ""),
      external_data(at("a_below_managed"), location_of(create("m1", hive_table())) + "/inner"),
      external_data({other, "same_as_managed"}, location_of(create("m2", hive_table())) + "/"),
      external_data(at("a_over_generic"), location_of(create("g", kafka_table()))),
      external_data({other, "at_a_partition"},
                    location_of(create("parts", hive_table({{"n", DataType::integer()}}))) + "/n=0"),
  };
  const Partition borrowed{.spec = {{"n", "0"}}, .location = location_of(at("a_in_the_database"))};
  catalog->add_partition(create("borrower", hive_table({{"n", DataType::integer()}})), borrowed, IfExists::fail);
  const fs::path doomed = write_data(location_of(create("m3", hive_table())));
  catalog->add_partitions(at("parts"), numbered_partitions(2), IfExists::fail);
  const fs::path doomed_partition = write_data(catalog->get_partition(at("parts"), {{"n", "1"}}).location);
  take_warnings();

  for (const char* n : {"0", "1"}) catalog->drop_partition(at("parts"), {{"n", n}}, IfMissing::fail);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("`at_a_partition` has files there"), HasSubstr("were deleted")));
  EXPECT_FALSE(fs::exists(doomed_partition));
  catalog->drop_database(db, IfMissing::fail, Cascade::yes);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("`m1` stay"), HasSubstr("`m2` stay"), HasSubstr("`borrower` stay"),
                                     HasSubstr("`m3` were deleted")));
  catalog->drop_database(other, IfMissing::fail, Cascade::yes);
  for (const fs::path& file : kept) EXPECT_TRUE(fs::exists(file)) << file;
  EXPECT_FALSE(fs::exists(doomed));
}

TEST_P(OverMetastore, ARenameTakesManagedFilesAlong) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::integer()}}));
  catalog->add_partitions(path, numbered_partitions(1), IfExists::fail);
  const fs::path before = write_data(catalog->get_partition(path, {{"n", "0"}}).location);
  catalog->rename_table(path, "u", IfMissing::fail);
  EXPECT_TRUE(fs::exists(location_key(catalog->get_partition(at("u"), {{"n", "0"}}).location) + "part-0"));
  EXPECT_FALSE(fs::exists(before));
}

TEST_P(OverMetastore, AnUnreadableTableIsReportedAndCanBeDropped) {
  create("a", kafka_table());
  create("c", hive_table());
  TableRecord record = encode_table(at("b"), hive_table()).record;
  record.columns[1].type = "uniontype<int,string>";
  metastore->create_table(record, {});

  Names seen;
  const auto on_table = [&](const std::string& name, Table&&) { seen.push_back(name); };
  catalog->get_tables(db, catalog->list_tables(db), on_table,
                      [&](const std::string&, const Error& error) { seen.emplace_back(error.what()); });
  EXPECT_THAT(seen, ElementsAre("a", AllOf(HasSubstr("`b`"), HasSubstr("uniontype")), "c"));
  EXPECT_ERROR(catalog->get_tables(db, Names{"b"}, on_table), UnreadableTable, "`b`");
  EXPECT_TRUE(catalog->drop_table(at("b"), IfMissing::fail));
}

TEST_P(OverMetastore, WhatAServerCannotHoldIsRefusedPlainly) {
  EXPECT_ERROR(create(std::string(257, 't'), kafka_table()), LimitExceeded, "257 characters");
  EXPECT_ERROR(create("订单", kafka_table()), InvalidArgument, "not a valid table name");
  EXPECT_ERROR(catalog->drop_database("DEFAULT", IfMissing::fail, Cascade::no), InvalidArgument, "cannot be dropped");
  if (is("hive_4_0")) {
    EXPECT_TRUE(catalog->table_exists(create("my-table", kafka_table())));
  } else {
    EXPECT_ERROR(create("my-table", kafka_table()), InvalidArgument, "not a valid table name");
  }
  const ObjectPath path = create("t", hive_table({{"k", DataType::string()}}));
  EXPECT_ERROR(catalog->add_partition(path, {.spec = {{"k", std::string(257, 'v')}}}, IfExists::fail), LimitExceeded,
               "partition value");

  const auto describe = [](Database& database) { database.comment = "new"; };
  if (is("hive_2_3")) {
    EXPECT_ERROR(catalog->alter_database(db, describe, IfMissing::fail), Unsupported, "comment");
  } else {
    catalog->alter_database(db, describe, IfMissing::fail);
    EXPECT_EQ(catalog->get_database(db).comment, "new");
  }
}

TEST_P(OverMetastore, SecretsAndTranslationsAreToldOnce) {
  Table table = kafka_table();
  table.options["password"] = "example";
  create("jdbc", table);
  EXPECT_THAT(take_warnings(), AllOf(HasSubstr("holds 'password'"), Not(HasSubstr("example"))));
  alter(at("jdbc"), [](Table& stored) { stored.comment = "订单"; });
  EXPECT_EQ(take_warnings(), "");

  create("managed", hive_table());
  EXPECT_EQ(take_warnings().find("as an external one") != std::string::npos, is("hive_4_0"));
}

TEST_P(OverServer, ALongCommentIsExplainedOrShortenedOnRequest) {
  Table table = hive_table();
  table.columns[1].comment = std::string(300, 'x');
  EXPECT_ERROR(create("t", table), MetastoreError, "the comment of column `name` may be too long");
  EXPECT_THAT(take_warnings(), HasSubstr("300 characters"));
  connect({.shorten_comments = true})->create_table(at("t"), table, IfExists::fail);
  EXPECT_EQ(catalog->get_table(at("t")).columns[1].comment, std::string(256, 'x'));
}

TEST_P(OverServer, GenericTablesCostOneCallEachOrPerBatch) {
  std::ignore = metastore->server_info();
  take_calls();
  Names names;
  for (int i = 0; i < 5; ++i) names.push_back(create("t" + std::to_string(i), kafka_table()).name);
  EXPECT_THAT(take_calls(), AllOf(::testing::SizeIs(5), Each(HasSubstr("create_table"))));
  catalog->get_tables(db, names, [](const std::string&, Table&&) {});
  EXPECT_THAT(take_calls(), ElementsAre("get_table_objects_by_name_req"));
}

TEST_P(OverServer, AnExactFilterGoesToTheServer) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::string()}}));
  catalog->add_partitions(path, numbered_partitions(3), IfExists::fail);
  take_calls();
  EXPECT_EQ(catalog->list_partitions(path, {.filter = "n IN ('0', '2')"}).size(), 2U);
  EXPECT_THAT(take_calls(), Each(Not(HasSubstr("get_partition_names"))));
  EXPECT_EQ(catalog->list_partitions(path, {.filter = "n > '0'"}).size(), 2U);
  EXPECT_THAT(take_calls(), Each(Not(HasSubstr("by_filter"))));
}

/// Plays a metastore whose database is latin1, by changing the stored record once the write is done.
TEST_P(OverServer, MangledTextIsReported) {
  const auto mangle = [&](const CallEvent& call) {
    if (!call.method.starts_with("create_table")) return;
    alter(at("t"), [](Table& stored) { stored.comment = "??"; });
  };
  std::string said;
  HiveCatalog watched(open_thrift_metastore(server_settings(), mangle),
                      {.warn = [&](const Diagnostic& warning) { said += render(warning, "warning"); }});
  Table table = kafka_table();
  table.comment = "订单";
  watched.create_table(at("t"), table, IfExists::fail);
  EXPECT_THAT(said, AllOf(HasSubstr("non-ASCII text in property `flink.comment`"), HasSubstr("latin1")));
}

}  // namespace
}  // namespace hivelink::test

#include <utility>

#include "catalog/subject.hpp"
#include "hivelink/call_scope.hpp"
#include "hivelink/detail/parallel.hpp"

namespace hivelink::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

const auto no_edit = [](auto&) {};

TEST_P(Contract, Core) { check_contract_core(*catalog); }

TEST_P(Contract, DatabasesKeepWhatAnAlterDoesNotName) {
  const std::string name = db + "_x";
  EXPECT_TRUE(
      catalog->create_database(name, {.comment = "sales", .properties = {{"a", "1"}, {"B", "2"}}}, IfExists::fail));
  EXPECT_FALSE(catalog->create_database(name, {}, IfExists::ignore));
  EXPECT_ERROR(catalog->create_database(name, {}, IfExists::fail), DatabaseAlreadyExists, name);
  EXPECT_THAT(catalog->list_databases(), Contains(name));

  Database expected = catalog->get_database(name);
  expected.properties = {{"B", "2"}, {"c", "3"}};
  catalog->alter_database(
      name, [&](Database& database) { database.properties = expected.properties; }, IfMissing::fail);
  EXPECT_EQ(catalog->get_database(name), expected);
  EXPECT_EQ(expected.comment, "sales");
  EXPECT_TRUE(catalog->drop_database(name, IfMissing::fail, Cascade::no));
}

TEST_P(Contract, AMissingDatabaseIsNamed) {
  const std::string name = db + "_missing";
  EXPECT_FALSE(catalog->database_exists(name));
  EXPECT_ERROR(catalog->get_database(name), DatabaseNotFound, name);
  EXPECT_ERROR(catalog->alter_database(name, no_edit, IfMissing::fail), DatabaseNotFound, name);
  EXPECT_NO_THROW(catalog->alter_database(name, no_edit, IfMissing::ignore));
  for (const Cascade cascade : {Cascade::no, Cascade::yes}) {
    EXPECT_ERROR(catalog->drop_database(name, IfMissing::fail, cascade), DatabaseNotFound, name);
    EXPECT_FALSE(catalog->drop_database(name, IfMissing::ignore, cascade));
  }
  EXPECT_ERROR(catalog->list_tables(name), DatabaseNotFound, name);
  EXPECT_ERROR(catalog->list_views(name), DatabaseNotFound, name);
  EXPECT_ERROR(catalog->list_functions(name), DatabaseNotFound, name);
  EXPECT_ERROR(catalog->get_tables(name, Names{"t"}, {}), DatabaseNotFound, name);
  EXPECT_ERROR(catalog->create_table({name, "t"}, kafka_table(), IfExists::ignore), DatabaseNotFound, name);
  EXPECT_ERROR(catalog->create_function({name, "f"}, {"a.B"}, IfExists::ignore), DatabaseNotFound, name);
  EXPECT_ERROR(catalog->get_table({name, "t"}), TableNotFound, name);
  EXPECT_ERROR(catalog->get_function({name, "f"}), FunctionNotFound, name);
  EXPECT_FALSE(catalog->drop_table({name, "t"}, IfMissing::ignore));
  EXPECT_FALSE(catalog->drop_function({name, "f"}, IfMissing::ignore));
}

TEST_P(Contract, AMissingTableIsNamed) {
  const ObjectPath path = at("nothing");
  EXPECT_EQ(catalog->list_tables(db), Names{});
  EXPECT_FALSE(catalog->table_exists(path));
  EXPECT_ERROR(alter(path, no_edit), TableNotFound, "`nothing`");
  EXPECT_ERROR(catalog->rename_table(path, "other", IfMissing::fail), TableNotFound, "`nothing`");
  EXPECT_ERROR(catalog->drop_table(path, IfMissing::fail), TableNotFound, "`nothing`");
  EXPECT_ERROR(catalog->list_partitions(path), TableNotFound, "`nothing`");
  EXPECT_ERROR(catalog->get_statistics(path), TableNotFound, "`nothing`");
  EXPECT_ERROR(catalog->get_column_statistics(path), TableNotFound, "`nothing`");
  EXPECT_NO_THROW(catalog->alter_table(path, no_edit, IfMissing::ignore));
  EXPECT_NO_THROW(catalog->rename_table(path, "other", IfMissing::ignore));
  EXPECT_FALSE(catalog->drop_table(path, IfMissing::ignore));
}

TEST_P(Contract, NamesFoldAsTheCatalogSays) {
  create("Orders", kafka_table());
  EXPECT_EQ(catalog->fold_name("Orders"), is("in_memory") ? "Orders" : "orders");
  EXPECT_THAT(catalog->list_tables(db), ElementsAre(catalog->fold_name("Orders")));
  EXPECT_EQ(catalog->table_exists(at("ORDERS")), !is("in_memory"));
  EXPECT_ERROR(create("", kafka_table()), InvalidArgument, "name");
}

TEST_P(Contract, ARefusedWriteChangesNothing) {
  Table broken = kafka_table();
  broken.partition_keys = {"nowhere"};
  EXPECT_ERROR(create("t", broken), InvalidArgument, "`nowhere`");
  EXPECT_FALSE(catalog->table_exists(at("t")));

  create("t", kafka_table());
  create("u", view_table());
  EXPECT_ERROR(alter(at("t"), [&](Table& table) { table = broken; }), InvalidArgument, "`nowhere`");
  EXPECT_ERROR(alter(at("t"), [](Table& table) { table = view_table(); }), InvalidArgument, "into a view");
  EXPECT_ERROR(catalog->rename_table(at("t"), "u", IfMissing::fail), TableAlreadyExists, "`u`");
  EXPECT_ERROR(catalog->rename_table(at("t"), "t", IfMissing::fail), TableAlreadyExists, "`t`");
  EXPECT_EQ(as_declared(catalog->get_table(at("t"))), kafka_table());
  EXPECT_EQ(as_declared(catalog->get_table(at("u"))), view_table());
}

TEST_P(Contract, AltersReshapeTablesAndViews) {
  const std::vector<std::pair<Table, Edit<Table>>> cases{
      {kafka_table(),
       [](Table& table) {
         table.columns.erase(table.columns.begin() + 1, table.columns.end());
         table.columns.insert(table.columns.begin(), {"größe", DataType::time(3), "用户名 😀"});
         table.watermark.reset();
         table.comment.clear();
         table.options.erase("topic");
       }},
      {hive_table({{"dt", DataType::date()}}),
       [](Table& table) {
         table.columns[0].type = DataType::decimal(30, 2);
         table.columns.insert(table.columns.begin() + 2, {"tags", parse_type("ARRAY<ROW<Key STRING>>"), "new"});
         table.comment = "订单";
       }},
      {view_table(), [](Table& table) { table.view = ViewQuery{"SELECT 1", "SELECT 1 AS `id`"}; }},
  };
  for (auto [table, edit] : cases) {
    alter(create("t", table), edit);
    edit(table);
    EXPECT_EQ(as_declared(catalog->get_table(at("t"))), table);
    EXPECT_TRUE(catalog->drop_table(at("t"), IfMissing::fail));
  }
}

TEST_P(Contract, ManyTablesStreamInTheOrderAsked) {
  detail::parallel_for(40, 4, [&](std::size_t i) {
    Table table = i % 8 == 0 ? hive_table() : kafka_table();
    table.comment = "t" + std::to_string(i);
    create(table.comment, table);
  });
  Names asked{"t3", "missing", "t3"};
  for (int i = 39; i >= 0; --i) asked.push_back("t" + std::to_string(i));
  Names streamed;
  std::size_t done = 0;
  catalog->get_tables(
      db, asked,
      [&](const std::string& name, Table&& table) {
        EXPECT_EQ(table.comment, name);
        streamed.push_back(name);
      },
      {},
      [&](std::size_t now, std::size_t total) {
        EXPECT_GT(now, std::exchange(done, now));
        EXPECT_EQ(total, asked.size());
      });
  EXPECT_EQ(done, asked.size());
  const auto refuse = [](const std::string&, Table&&) { throw IoError("disk full"); };
  EXPECT_ERROR(catalog->get_tables(db, asked, refuse), IoError, "disk full");
  std::erase(asked, "missing");
  EXPECT_EQ(streamed, asked);
}

TEST_P(Contract, ThreadsLoseNoneOfEachOthersAlters) {
  create("t0", kafka_table());
  detail::parallel_for(12, 4, [&](std::size_t i) {
    alter(at("t0"), [&](Table& table) { table.options["k" + std::to_string(i)] = "v"; });
  });
  EXPECT_EQ(catalog->get_table(at("t0")).options.size(), kafka_table().options.size() + 12);
}

TEST_P(Contract, FunctionsKeepLanguageAndResources) {
  const ObjectPath path = at("MyFn");
  Function function{"my_module.my_fn",
                    FunctionLanguage::python,
                    {{ResourceKind::archive, "file:///a.zip"}, {ResourceKind::file, "file:///b.py"}}};
  EXPECT_TRUE(catalog->create_function(path, function, IfExists::fail));
  EXPECT_FALSE(catalog->create_function(path, {"other"}, IfExists::ignore));
  EXPECT_ERROR(catalog->create_function(path, function, IfExists::fail), FunctionAlreadyExists, "already exists");
  EXPECT_ERROR(catalog->create_function(at("blank"), {}, IfExists::fail), InvalidArgument, "class name");
  EXPECT_EQ(catalog->get_function(at("myfn")), function);
  EXPECT_THAT(catalog->list_functions(db), ElementsAre("myfn"));
  EXPECT_ERROR(catalog->drop_database(db, IfMissing::fail, Cascade::no), DatabaseNotEmpty, db);

  function = {"example.MyFn", FunctionLanguage::java, {{ResourceKind::jar, "file:///c.jar"}}};
  catalog->alter_function(path, [&](Function& stored) { stored = function; }, IfMissing::fail);
  EXPECT_EQ(catalog->get_function(path), function);
  EXPECT_TRUE(catalog->drop_function(path, IfMissing::fail));
  EXPECT_FALSE(catalog->function_exists(path));
  EXPECT_ERROR(catalog->drop_function(path, IfMissing::fail), FunctionNotFound, "does not exist");
  EXPECT_ERROR(catalog->alter_function(path, no_edit, IfMissing::fail), FunctionNotFound, "does not exist");
  EXPECT_NO_THROW(catalog->alter_function(path, no_edit, IfMissing::ignore));
}

TEST_P(Contract, AStoppedCallWritesNothing) {
  const ObjectPath path = create("t", hive_table({{"n", DataType::integer()}}));
  {
    std::stop_source source;
    source.request_stop();
    const CallScope scope({.stop = source.get_token()});
    EXPECT_ERROR(catalog->add_partitions(path, numbered_partitions(100), IfExists::fail), Cancelled, "");
  }
  EXPECT_TRUE(catalog->list_partitions(path).empty());
}

}  // namespace
}  // namespace hivelink::test

#include "catalog/contract_core.hpp"

#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace hivelink::test {
namespace {

using Names = std::vector<std::string>;

void check_generic_table(Catalog& catalog, const std::string& database) {
  const ObjectPath path{database, "orders"};
  ASSERT_TRUE(catalog.create_table(path, kafka_table(), IfExists::fail));
  EXPECT_EQ(as_declared(catalog.get_table(path)), kafka_table());
  EXPECT_ERROR(catalog.create_table(path, hive_table(), IfExists::fail), TableAlreadyExists, "orders");
  EXPECT_FALSE(catalog.create_table(path, hive_table(), IfExists::ignore));

  const auto edit = [](Table& table) { table.options["topic"] = "refunds"; };
  catalog.alter_table(path, edit, IfMissing::fail);
  catalog.rename_table(path, "refunds", IfMissing::fail);
  Table expected = kafka_table();
  edit(expected);
  EXPECT_EQ(as_declared(catalog.get_table({database, "refunds"})), expected);
  EXPECT_ERROR(catalog.get_table(path), TableNotFound, "orders");
}

void check_partitions(Catalog& catalog, const std::string& database) {
  const ObjectPath path{database, "events"};
  const Table table = hive_table({{"n", DataType::integer()}});
  ASSERT_TRUE(catalog.create_table(path, table, IfExists::fail));
  EXPECT_EQ(as_declared(catalog.get_table(path)), table);

  std::vector<Partition> partitions = numbered_partitions(64);
  // Large enough for a request and a reply to span many frames of a secured transport.
  for (Partition& partition : partitions) {
    for (const char* key : {"a", "b", "c"}) partition.properties[key] = std::string(3000, *key);
  }
  EXPECT_EQ(catalog.add_partitions(path, partitions, IfExists::fail), 64U);
  EXPECT_FALSE(catalog.add_partition(path, partitions[7], IfExists::ignore));
  std::size_t intact = 0;
  catalog.get_partitions(
      path, {}, [&](Partition&& partition) { intact += partition.properties["c"] == std::string(3000, 'c') ? 1 : 0; });
  EXPECT_EQ(intact, 64U);
  EXPECT_EQ(catalog.list_partitions(path, {.filter = "n >= 62"}),
            (std::vector{partitions[62].spec, partitions[63].spec}));
  EXPECT_TRUE(catalog.drop_partition(path, partitions[7].spec, IfMissing::fail));
  EXPECT_FALSE(catalog.partition_exists(path, partitions[7].spec));

  const ColumnStatisticsMap statistics{
      {"id", {.null_count = 1, .distinct_count = 2, .min = std::int64_t{-3}, .max = std::int64_t{4}}}};
  catalog.set_column_statistics(path, statistics, partitions[0].spec);
  EXPECT_EQ(catalog.get_column_statistics(path, partitions[0].spec), statistics);
}

void check_view_and_function(Catalog& catalog, const std::string& database) {
  ASSERT_TRUE(catalog.create_table({database, "recent"}, view_table(), IfExists::fail));
  EXPECT_EQ(as_declared(catalog.get_table({database, "recent"})), view_table());
  EXPECT_EQ(catalog.list_views(database), Names{"recent"});

  const Function function{"example.Twice", FunctionLanguage::scala, {{ResourceKind::jar, "file:///lib/twice.jar"}}};
  ASSERT_TRUE(catalog.create_function({database, "twice"}, function, IfExists::fail));
  EXPECT_EQ(catalog.get_function({database, "twice"}), function);
}

}  // namespace

void check_contract_core(Catalog& catalog) {
  const std::string database = unique_name("contract");
  ASSERT_TRUE(catalog.create_database(database, {.comment = "core"}, IfExists::fail));
  EXPECT_EQ(catalog.get_database(database).comment, "core");
  check_generic_table(catalog, database);
  check_partitions(catalog, database);
  check_view_and_function(catalog, database);

  const Names names = catalog.list_tables(database);
  EXPECT_EQ(names, (Names{"events", "recent", "refunds"}));
  Names streamed;
  catalog.get_tables(database, names, [&](const std::string& name, Table&&) { streamed.push_back(name); });
  EXPECT_EQ(streamed, names);

  EXPECT_ERROR(catalog.drop_database(database, IfMissing::fail, Cascade::no), DatabaseNotEmpty, database);
  EXPECT_TRUE(catalog.drop_database(database, IfMissing::fail, Cascade::yes));
  EXPECT_FALSE(catalog.database_exists(database));
}

Table kafka_table() {
  return {.columns = {{"id", DataType::bigint().not_null()},
                      {"Customer", parse_type("ROW<name STRING 'who', tags MAP<STRING, ARRAY<INT>>>"), "it's theirs"},
                      {.name = "ts",
                       .type = DataType::timestamp(3),
                       .kind = ColumnKind::metadata,
                       .metadata_key = "timestamp"},
                      {.name = "offset", .type = DataType::bigint(), .kind = ColumnKind::metadata, .is_virtual = true},
                      {.name = "twice",
                       .type = DataType::bigint().not_null(),
                       .kind = ColumnKind::computed,
                       .expression = "`id` * 2"}},
          .watermark = Watermark{"ts", "`ts` - INTERVAL '5' SECOND", DataType::timestamp(3)},
          .primary_key = PrimaryKey{{"id"}, "PK_id"},
          .comment = "All orders",
          .options = {{"connector", "kafka"}, {"topic", "orders"}, {"Properties.Empty", ""}}};
}

Table hive_table(const std::vector<Column>& keys) {
  Table table{.columns = {{"id", DataType::bigint()}, {"name", DataType::string(), "who"}},
              .options = {{"connector", "hive"}}};
  for (const Column& key : keys) {
    table.columns.push_back(key);
    table.partition_keys.push_back(key.name);
  }
  return table;
}

Table view_table() {
  return {.columns = {{"id", DataType::bigint()}},
          .comment = "Ids only",
          .view = ViewQuery{"SELECT `id`\nFROM `t`", "SELECT `t`.`id`\nFROM `hive`.`db`.`t`"}};
}

Table as_declared(Table table) {
  table.owner.clear();
  table.storage.reset();
  table.external = false;
  if (is_hive_compatible(table)) table.options = {{"connector", "hive"}};
  return table;
}

std::vector<Partition> numbered_partitions(int count) {
  std::vector<Partition> partitions;
  partitions.reserve(count);
  for (int i = 0; i < count; ++i) partitions.push_back({.spec = {{"n", std::to_string(i)}}});
  return partitions;
}

}  // namespace hivelink::test

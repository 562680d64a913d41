#include <gmock/gmock.h>

#include <random>

#include "catalog/contract_core.hpp"
#include "hivelink/catalog.hpp"
#include "hivelink/metastore_rules.hpp"
#include "hivelink/record_codec.hpp"
#include "support/errors.hpp"

namespace hivelink::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

StoredTable encode(Table table, const HiveCatalogOptions& options = {}) {
  return encode_table({"db", "t"}, std::move(table), options);
}

TableRecord record_with(Parameters parameters) {
  return {.database = "db", .name = "t", .type = "MANAGED_TABLE", .parameters = std::move(parameters)};
}

Table with_options(Table table, const Properties& options) {
  for (const auto& [key, value] : options) table.options[key] = value;
  return table;
}

StoredTable patch(const StoredTable& stored, const Edit<Table>& edit) {
  const Table before = decode_table(stored.record, stored.constraints);
  Table after = before;
  edit(after);
  return patch_table(stored, before, after);
}

struct Warnings {
  std::vector<std::string> messages;
  HiveCatalogOptions options{
      .warn = [this](const Diagnostic& warning) { messages.push_back(warning.column + ": " + warning.message); }};
};

TEST(Codec, AGenericTableIsStoredAsFlinkStoresIt) {
  Table table = kafka_table();
  table.primary_key->name.clear();
  table.partition_keys = {"id"};
  const StoredTable stored = encode(table);
  EXPECT_EQ(stored.record.parameters,
            (Properties{{"is_generic", "true"},
                        {"flink.comment", "All orders"},
                        {"flink.connector", "kafka"},
                        {"flink.topic", "orders"},
                        {"flink.Properties.Empty", ""},
                        {"flink.partition.keys.0.name", "id"},
                        {"flink.schema.0.name", "id"},
                        {"flink.schema.0.data-type", "BIGINT NOT NULL"},
                        {"flink.schema.1.name", "Customer"},
                        {"flink.schema.1.data-type",
                         "ROW<`name` VARCHAR(2147483647) 'who', `tags` MAP<VARCHAR(2147483647), ARRAY<INT>>>"},
                        {"flink.schema.1.comment", "it's theirs"},
                        {"flink.schema.2.name", "ts"},
                        {"flink.schema.2.data-type", "TIMESTAMP(3)"},
                        {"flink.schema.2.metadata", "timestamp"},
                        {"flink.schema.2.virtual", "false"},
                        {"flink.schema.3.name", "offset"},
                        {"flink.schema.3.data-type", "BIGINT"},
                        {"flink.schema.3.metadata", "offset"},
                        {"flink.schema.3.virtual", "true"},
                        {"flink.schema.4.name", "twice"},
                        {"flink.schema.4.data-type", "BIGINT NOT NULL"},
                        {"flink.schema.4.expr", "`id` * 2"},
                        {"flink.schema.primary-key.name", "PK_id"},
                        {"flink.schema.primary-key.columns", "id"},
                        {"flink.schema.watermark.0.rowtime", "ts"},
                        {"flink.schema.watermark.0.strategy.expr", "`ts` - INTERVAL '5' SECOND"},
                        {"flink.schema.watermark.0.strategy.data-type", "TIMESTAMP(3)"}}));
  EXPECT_TRUE(stored.record.columns.empty() && stored.record.partition_keys.empty());
  EXPECT_EQ(stored.constraints, ConstraintRecords{});
}

TEST(Codec, AnEmptyColumnCommentIsKeptAsFlinkKeepsIt) {
  const StoredTable stored =
      encode({.columns = {{.name = "a", .type = DataType::integer(), .has_empty_comment = true}}});
  const auto add = [](Table& table) { table.columns.push_back({"b", DataType::integer()}); };
  const Properties parameters = patch(stored, add).record.parameters;
  EXPECT_EQ(parameters.at("flink.schema.0.comment"), "");
  EXPECT_FALSE(parameters.contains("flink.schema.1.comment"));
}

TEST(Codec, TheFlagDecidesAndThenTheConnector) {
  EXPECT_TRUE(is_generic(record_with({{"is_generic", "TRUE"}})));
  EXPECT_FALSE(is_generic(record_with({{"is_generic", "false"}, {"flink.connector", "kafka"}})));
  EXPECT_TRUE(is_generic(record_with({{"flink.connector.type", "kafka"}})));
  EXPECT_FALSE(is_generic(record_with({{"flink.other", "x"}})));
  EXPECT_FALSE(
      is_hive_compatible(decode_table(record_with({{"flink.connector", "kafka"}, {"flink.is_generic", "false"}}))));
}

TEST(Codec, Flink110IsReadAndRewrittenOnlyWithItsSchema) {
  const StoredTable stored{
      record_with({{"is_generic", "true"},
                   {"flink.connector.type", "kafka"},
                   {"flink.partition.keys.0", "id"},
                   {"flink.generic.table.schema.0.name", "id"},
                   {"flink.generic.table.schema.0.data-type", "INT"},
                   {"flink.generic.table.schema.1.name", "ts"},
                   {"flink.generic.table.schema.1.data-type", "TIMESTAMP(3) *ROWTIME*"},
                   {"flink.generic.table.schema.watermark.0.rowtime", "ts"},
                   {"flink.generic.table.schema.watermark.0.strategy.expr", "`ts`"},
                   {"flink.generic.table.schema.watermark.0.strategy.data-type", "TIMESTAMP(3)"}})};
  Table expected{.columns = {{"id", DataType::integer()}, {"ts", DataType::timestamp(3)}},
                 .watermark = Watermark{"ts", "`ts`", DataType::timestamp(3)},
                 .partition_keys = {"id"},
                 .options = {{"connector.type", "kafka"}}};
  EXPECT_EQ(decode_table(stored.record), expected);

  Properties with_option = stored.record.parameters;
  with_option["flink.a"] = "b";
  EXPECT_EQ(patch(stored, [](Table& table) { table.options["a"] = "b"; }).record.parameters, with_option);
  expected.columns.push_back({"extra", DataType::date()});
  EXPECT_EQ(patch(stored, [&](Table& table) { table = expected; }).record.parameters,
            encode(expected).record.parameters);
}

TEST(Codec, OldDescriptorsAndFlink19AreRead) {
  const StoredTable stored{record_with({{"flink.connector.type", "kafka"},
                                        {"flink.schema.0.name", "s"},
                                        {"flink.schema.0.type", "VARCHAR"},
                                        {"flink.schema.1.name", "now"},
                                        {"flink.schema.1.type", "TIMESTAMP"},
                                        {"flink.schema.1.proctime", "true"},
                                        {"flink.schema.2.name", "ts"},
                                        {"flink.schema.2.data-type", "TIMESTAMP(3)"},
                                        {"flink.schema.2.rowtime.timestamps.type", "from-field"},
                                        {"flink.schema.2.rowtime.timestamps.from", "ts"},
                                        {"flink.schema.2.rowtime.watermarks.type", "periodic-bounded"},
                                        {"flink.schema.2.rowtime.watermarks.delay", "2500"}})};
  const Table table = decode_table(stored.record);
  EXPECT_EQ(table.columns.at(0).type, DataType::string());
  EXPECT_EQ(table.columns.at(1).expression, "PROCTIME()");
  EXPECT_EQ(table.watermark.value().expression, "`ts` - INTERVAL '2.500' SECOND");
  EXPECT_ERROR(patch(stored, [](Table& edited) { edited.columns[0].name = "x"; }), Unsupported, "would lose");

  TableRecord oldest = record_with({{"is_generic", "true"}, {"flink.connector.type", "kafka"}});
  oldest.columns = {{"id", "int"}};
  EXPECT_THAT(decode_table(oldest).columns, ElementsAre(Column{"id", DataType::integer()}));
}

TEST(Codec, ADamagedRecordNamesItsFault) {
  const std::vector<std::pair<Properties, std::string>> cases{
      {{{"flink.schema.1.name", "b"}}, "column `b`: it has no type"},
      {{{"flink.schema.0.data-type", "INTT"}}, "column `a`"},
      {{{"flink.schema.2.name", "c"}, {"flink.schema.2.data-type", "INT"}}, "'flink.schema.1.name' is missing"},
      {{{"flink.schema.99999999999.name", "c"}}, "are missing"},
      {{{"flink.schema.1.name", "a"}, {"flink.schema.1.data-type", "INT"}}, "two columns `a`"},
      {{{"flink.schema.primary-key.columns", "a,b"}}, "a column `b`"},
      {{{"flink.partition.keys.1.name", "a"}}, "partition keys is missing"},
      {{{"flink.schema.watermark.0.rowtime", "a"}}, "watermark is incomplete"},
  };
  for (auto item : cases) {
    item.first.insert({{"is_generic", "true"}, {"flink.schema.0.name", "a"}, {"flink.schema.0.data-type", "INT"}});
    EXPECT_ERROR(decode_table(record_with(item.first)), UnreadableTable, item.second);
  }
  TableRecord record = encode(hive_table()).record;
  record.columns[0].type = "struct<a/b:int,c:d:int>";
  EXPECT_ERROR(decode_table(record), UnreadableTable, "`db`.`t` cannot be read: column `id`");
}

TEST(Codec, WhatCannotBeStoredIsRefused) {
  const auto hive_with = [](const Column& column) {
    Table table = hive_table();
    table.columns.push_back(column);
    return table;
  };
  const std::vector<std::pair<Table, std::string>> cases{
      {with_options(kafka_table(), {{"is_generic", "false"}}), "contradicts"},
      {with_options(hive_table(), {{"is_generic", "true"}}), "contradicts"},
      {with_options(kafka_table(), {{"is_generic", "yes"}}), "'true' or 'false'"},
      {with_options(kafka_table(), {{"schema.registry.url", "x"}}), "'schema.registry.url' cannot be stored"},
      {with_options(kafka_table(), {{"partition.keys.0.name", "id"}}), "cannot be stored"},
      {with_options(kafka_table(), {{"comment", "another"}}), "under one key"},
      {with_options(hive_table(), {{"hive.is-external", "yes"}}), "'true' or 'false'"},
      {with_options(hive_table(), {{"hive.is-external", "true"}, {"EXTERNAL", "FALSE"}}), "contradicts"},
      {with_options(hive_table(), {{"hive.stored.as.input.format", "a.B"}}), "or both"},
      {hive_with({"ID", DataType::integer()}), "column `ID`: Hive ignores case"},
      {hive_with({.name = "c", .type = DataType::integer(), .kind = ColumnKind::computed, .expression = "1"}),
       "computed column"},
      {hive_with({.name = "m", .type = DataType::integer(), .kind = ColumnKind::metadata}), "metadata column"},
      {hive_table({{"k", parse_type("ARRAY<INT>")}}), "cannot be partitioned by ARRAY<INT>"},
      {{.columns = {{"a,b", DataType::integer()}}, .primary_key = PrimaryKey{{"a,b"}}}, "comma"},
      {{.external = true}, "a generic table has no Hive storage"},
      {{.columns = {{"a", DataType::integer()}},
        .options = {{"connector", "hive"}},
        .storage = Storage{.bucket_columns = {"b"}}},
       "bucketed"},
  };
  for (const auto& item : cases) EXPECT_ERROR(encode(item.first), InvalidArgument, item.second);
  EXPECT_ERROR(encode(hive_with({"ts", DataType::timestamp(3)})), UnsupportedType, "`ts`");
  EXPECT_ERROR(encode(hive_with({"r", parse_type("ROW<`a/b` INT, `c:d` INT>")})), UnsupportedType, "`r");
  EXPECT_ERROR(encode(with_options(kafka_table(), {{std::string(251, 'k'), ""}})), LimitExceeded, "257 characters");
  EXPECT_EQ(encode(hive_with({"ts", DataType::timestamp(3)}), {.widen = Widen::yes}).record.columns[2].type,
            "timestamp");
}

TEST(Codec, AnAlterCannotChangeTheKind) {
  const auto use = [](const char* connector) { return [=](Table& table) { table.options["connector"] = connector; }; };
  EXPECT_ERROR(patch(encode(kafka_table()), use("hive")), InvalidArgument, "generic table into a Hive-compatible one");
  EXPECT_ERROR(patch(encode(hive_table()), use("kafka")), InvalidArgument, "or the reverse");
  EXPECT_ERROR(patch(encode(kafka_table()), [](Table& table) { table.options.clear(); }), InvalidArgument, "connector");
  StoredTable by_hive = encode(hive_table());
  by_hive.record.parameters.clear();
  EXPECT_ERROR(patch(by_hive, [](Table& table) { table.options["flink.connector"] = "x"; }), InvalidArgument,
               "generic one");
  EXPECT_EQ(patch(by_hive, [](Table& table) { table.options["is_generic"] = "false"; }).record.parameters,
            Properties{});
}

TEST(Codec, HiveOptionsBecomeStorage) {
  const TableRecord record = encode(with_options(hive_table(), {{"hive.storage.file-format", "SequenceFile"},
                                                                {"hive.serde.lib.class.name", "a.Serde"},
                                                                {"hive.serde.info.prop.field.delim", ","},
                                                                {"hive.serde.info.prop.collection.delim", "|"},
                                                                {"hive.location-uri", "file:/data/t"},
                                                                {"hive.is-external", "true"},
                                                                {"transient_lastDdlTime", "1"},
                                                                {"comment", "from Hive"}}))
                                 .record;
  Storage expected = stored_as("sequencefile");
  expected.location = "file:/data/t";
  expected.serde = "a.Serde";
  expected.serde_parameters = {
      {"field.delim", ","}, {"serialization.format", ","}, {"collection.delim", "|"}, {"colelction.delim", "|"}};
  EXPECT_EQ(record.storage, expected);
  EXPECT_EQ(record.type, "EXTERNAL_TABLE");
  EXPECT_EQ(record.parameters, (Properties{{"EXTERNAL", "TRUE"}, {"comment", "from Hive"}, {"is_generic", "false"}}));

  const TableRecord managed = patch({record}, [](Table& table) { table.options["EXTERNAL"] = "FALSE"; }).record;
  EXPECT_EQ(managed.type, "MANAGED_TABLE");
  EXPECT_FALSE(is_external(managed));

  const Storage handled = encode(with_options(hive_table(), {{"storage_handler", "a.Handler"}})).record.storage;
  EXPECT_EQ(handled.input_format + handled.output_format + handled.serde, "");
}

TEST(Codec, PartitionKeysGoLastWithAWarning) {
  Warnings warnings;
  const Table table{.columns = {{"Hr", DataType::integer()}, {"A", DataType::integer()}, {"dt", DataType::string()}},
                    .partition_keys = {"dt", "Hr"},
                    .options = {{"is_generic", "false"}}};
  const TableRecord record = encode(table, warnings.options).record;
  EXPECT_THAT(record.columns, ElementsAre(ColumnRecord{"a", "int"}));
  EXPECT_THAT(record.partition_keys, ElementsAre(ColumnRecord{"dt", "string"}, ColumnRecord{"hr", "int"}));
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("reordered")));
}

TEST(Codec, APatchKeepsHivesOwnSpellingsAndKey) {
  StoredTable stored = encode(hive_table());
  stored.record.columns[0].type = "decimal";
  stored.constraints.primary_key = PrimaryKey{{"id"}, "pk_1"};
  const StoredTable patched = patch(stored, [](Table& table) { table.columns.push_back({"Extra", DataType::date()}); });
  EXPECT_THAT(patched.record.columns,
              ElementsAre(stored.record.columns[0], stored.record.columns[1], ColumnRecord{"extra", "date"}));
  EXPECT_EQ(patched.constraints, stored.constraints);
}

TEST(Codec, LongTextsAreWarnedOf) {
  Warnings warnings;
  std::vector<Field> fields;
  fields.reserve(300);
  for (int i = 0; i < 300; ++i) fields.push_back({"field" + std::to_string(i), DataType::string()});
  const Table wide{.columns = {{"r", DataType::row(fields)}}};
  encode(wide, warnings.options);
  EXPECT_THAT(warnings.messages,
              ElementsAre(HasSubstr("r: the stored property 'flink.schema.0.data-type' has 9493 characters")));
  warnings.options.parameter_value_limit = 10000;
  encode(wide, warnings.options);
  EXPECT_EQ(warnings.messages.size(), 1U);

  Table table = hive_table();
  table.columns[1].comment = std::string(255, 'x') + "😀";
  EXPECT_EQ(encode(table, warnings.options).record.columns[1].comment, table.columns[1].comment);
  EXPECT_THAT(warnings.messages.back(), HasSubstr("its comment has 257 characters"));
  EXPECT_EQ(encode(table, {.shorten_comments = true}).record.columns[1].comment, std::string(255, 'x'));
}

TEST(Codec, HivesViewsAndSerdeColumnsAreReadHonestly) {
  TableRecord record{.database = "db",
                     .name = "t",
                     .type = "VIRTUAL_VIEW",
                     .columns = {{"a", "int"}},
                     .view_original_text = "select a from u",
                     .view_expanded_text = "select `u`.`a` from `db`.`u`"};
  const Table view = decode_table(record);
  EXPECT_EQ(view.view.value().expanded, record.view_expanded_text);
  EXPECT_EQ(encode(view).record.columns, record.columns);

  Warnings warnings;
  record = record_with({{"avro.schema.url", "file:/schemas/t.avsc"}});
  record.storage = stored_as("avro");
  EXPECT_TRUE(decode_table(record, {}, warnings.options.warn).columns.empty());
  EXPECT_THAT(warnings.messages, ElementsAre(AllOf(HasSubstr("columns from its serde"), HasSubstr("holds none"))));
  record.columns = {{"a", "<derived from deserializer>"}};
  EXPECT_ERROR(decode_table(record), UnreadableTable, "only its serde knows");
}

TEST(Codec, AFunctionsLanguageIsAPrefixOfItsClass) {
  FunctionRecord record;
  for (const auto& [language, stored] :
       {std::pair(FunctionLanguage::java, "a.B"), std::pair(FunctionLanguage::scala, "flink:scala:a.B"),
        std::pair(FunctionLanguage::python, "flink:python:a.B")}) {
    encode_function({"a.B", language}, record);
    EXPECT_EQ(record.class_name, stored);
  }
  EXPECT_EQ(decode_function({.class_name = "flink:a.B"}), Function{"a.B"});
  EXPECT_ERROR(encode_function({"flink:scala:a.B"}, record), InvalidArgument, "'flink:'");
}

TEST(Rules, LocationsCompareByHostAndPath) {
  EXPECT_TRUE(is_within("file:///w/db/t/", "file:/w/db/t"));
  EXPECT_TRUE(is_within("s3a://bucket/w//t/x", "s3://bucket/w/t"));
  EXPECT_TRUE(is_within("hdfs://NN:8020/w/t", "hdfs://nn/w"));
  EXPECT_FALSE(is_within("file:/w/t2", "file:/w/t"));
  EXPECT_FALSE(is_within("file:/w/t/../../etc", "file:/w"));
  EXPECT_FALSE(is_within("s3://other/w/t", "s3://bucket/w"));
}

class RandomTables {
 public:
  explicit RandomTables(unsigned seed) : random_(seed) {}

  Table next(bool hive) {
    Table table{.comment = text(), .options = {{"connector", hive ? "hive" : "kafka"}}};
    for (std::size_t i = 0, count = below(14) + 1; i < count; ++i) {
      Column column{(hive ? "c" : "C" + text()) + "_" + std::to_string(i), type(hive, 2).with_nullable(below(4) > 0),
                    text()};
      if (!hive && i > 0 && below(4) == 0) {
        column.kind = ColumnKind::metadata;
        column.metadata_key = below(2) == 0 ? "" : "key" + std::to_string(i);
        column.is_virtual = below(2) == 0;
      } else if (!hive && i > 0 && below(4) == 0) {
        column.kind = ColumnKind::computed;
        column.expression = "f(" + text() + ")";
      }
      table.columns.push_back(column);
    }
    if (below(2) == 0) table.primary_key = PrimaryKey{{table.columns[0].name}, "pk"};
    table.columns.push_back({"dt", DataType::string()});
    table.partition_keys = {"dt"};
    for (std::size_t i = below(4); i > 0; --i) table.options["o" + text()] = text();
    if (hive) table.storage = stored_as(below(2) == 0 ? "orc" : "parquet");
    if (hive) table.storage->serde_parameters = {{"serialization.format", text()}};
    table.external = hive && below(2) == 0;
    validate(table);
    return table;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string text() {
    constexpr std::array pieces{"a", "B", " ", "'", "`", ".", "\\", "\n", "订", "😀", "0", "<", "%"};
    std::string result;
    for (std::size_t i = below(5); i > 0; --i) result += pieces.at(below(pieces.size()));
    return result;
  }

  DataType type(bool hive, int depth) {
    constexpr std::array shared{"INT",           "STRING",       "VARCHAR(9)", "CHAR(3)",
                                "DECIMAL(38,7)", "TIMESTAMP(9)", "BYTES",      "DATE"};
    constexpr std::array flink{"TIME(3)", "TIMESTAMP_LTZ(3)", "MULTISET<INT NOT NULL>", "BINARY(4)"};
    switch (below(depth == 0 ? 2 : 5)) {
      case 0: return parse_type(hive ? "BOOLEAN" : flink.at(below(flink.size())));
      case 1: return parse_type(shared.at(below(shared.size())));
      case 2: return DataType::array(type(hive, depth - 1));
      case 3: return DataType::map(DataType::string(), type(hive, depth - 1));
      default:
        return DataType::row(
            {{hive ? "Fa" : "f" + text(), type(hive, depth - 1), hive ? "" : text()}, {"g", type(hive, depth - 1)}});
    }
  }

  std::mt19937 random_;
};

TEST(Codec, RandomTablesReadBackAfterAnEncodeAndAfterAPatch) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    RandomTables tables(seed);
    const Table first = tables.next(seed % 2 == 0);
    const Table second = tables.next(seed % 2 == 0);
    const StoredTable stored = encode(first);
    ASSERT_EQ(decode_table(stored.record, stored.constraints), first) << "seed " << seed;
    const StoredTable patched = patch_table(stored, first, second);
    ASSERT_EQ(decode_table(patched.record, patched.constraints), second) << "seed " << seed;
    ASSERT_EQ(patched.record.parameters, encode(second).record.parameters) << "seed " << seed;
  }
}

}  // namespace
}  // namespace hivelink::test

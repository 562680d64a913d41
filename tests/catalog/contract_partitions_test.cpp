#include <algorithm>
#include <atomic>

#include "catalog/subject.hpp"
#include "hivelink/detail/parallel.hpp"

namespace hivelink::test {
namespace {

using ::testing::ElementsAre;
using Specs = std::vector<PartitionSpec>;

Table numbered_table() { return hive_table({{"n", DataType::integer()}}); }

TEST_P(Contract, PartitionValuesSurviveTheirPunctuation) {
  const ObjectPath path = create("t", hive_table({{"k", DataType::string()}, {"n", DataType::integer()}}));
  const std::vector<std::optional<std::string>> values{"a/b",  "10:30", "x+y",  "50%", "a b",  "a=b",
                                                       "it's", "\"q\"", "a\\b", "%41", "A",    "a",
                                                       "(",    ".*",    "a_b",  "a.b", "订单", std::nullopt};
  std::vector<Partition> partitions;
  partitions.reserve(values.size());
  for (const auto& value : values) partitions.push_back({.spec = {{"k", value}, {"n", "1"}}});
  ASSERT_EQ(catalog->add_partitions(path, partitions, IfExists::fail), values.size());

  Names names;
  for (const PartitionSpec& spec : catalog->list_partitions(path))
    names.push_back(partition_name(Names{"k", "n"}, spec));
  EXPECT_EQ(names.size(), values.size());
  EXPECT_TRUE(std::ranges::is_sorted(names));
  for (const Partition& partition : partitions) {
    SCOPED_TRACE(partition.spec.at("k").value_or("NULL"));
    EXPECT_EQ(catalog->get_partition(path, partition.spec).spec, partition.spec);
    EXPECT_THAT(catalog->list_partitions(path, {.spec = {{"k", partition.spec.at("k")}}}), ElementsAre(partition.spec));
  }
  const Specs all = catalog->list_partitions(path, {.spec = {{"n", "1"}}});
  EXPECT_EQ(catalog->drop_partitions(path, all, IfMissing::fail), values.size());
  EXPECT_EQ(catalog->list_partitions(path), Specs{});
}

TEST_P(Contract, FiltersCompareInTheKeysTypes) {
  const ObjectPath path = create("t", hive_table({{"s", DataType::string()},
                                                  {"n", DataType::integer()},
                                                  {"date", DataType::date()},
                                                  {"d", DataType::decimal(5, 2)}}));
  const std::map<char, std::string> rows{
      {'a', "s=a/n=2/date=2024-01-09/d=-1.5"},  {'b', "s=B/n=10/date=2024-01-10/d=-1.25"},
      {'c', "s=a_b/n=-3/date=2023-12-31/d=10"}, {'d', "s=it%27s/n=02/date=2024-02-29/d=9.99"},
      {'e', "s=axb/n=0/date=2024-01-10/d=0"},   {'z', "s=/n=/date=/d="},
  };
  for (const auto& [label, name] : rows) {
    catalog->add_partition(path, {.spec = parse_partition_name(name), .properties = {{"label", {label}}}},
                           IfExists::fail);
  }
  const std::vector<std::pair<std::string, std::string>> cases{
      {" ", "abcdez"},
      {"s = 'a'", "a"},
      {"s = 'b'", ""},
      {"s = 'a_b'", "c"},
      {"s = 'it''s'", "d"},
      {"s = 'a\" or s = \"B'", ""},
      {"s = '__HIVE_DEFAULT_PARTITION__'", ""},
      {"s <> 'a'", "bcde"},
      {"s < 'a'", "b"},
      {"s LIKE 'a_b'", "ce"},
      {"s not like 'a%'", "bd"},
      {"s IS NULL", "z"},
      {"n = 2", "ad"},
      {"n IN (10, -3)", "bc"},
      {"(n) IN (0)", "e"},
      {"n NOT IN (10, -3)", "ade"},
      {"n > 2", "b"},
      {"3 > n", "acde"},
      {"n <= '0'", "ce"},
      {"n < 0.5", "ce"},
      {"n < 9999999999", "abcde"},
      {"NOT n BETWEEN 0 AND 2", "bc"},
      {"n IS NOT NULL AND (s = 'B' OR n = 0)", "be"},
      {"n = 10 OR s IS NULL", "bz"},
      {"NOT (n = 10 OR s = 'a')", "cde"},
      {"date >= '2024-1-10'", "bde"},
      {"`date` = DATE '2024-01-10' AND n > 0", "b"},
      {"d < -1.3", "a"},
      {"d BETWEEN -1.25 AND 10.00", "bcde"},
  };
  for (const auto& [filter, expected] : cases) {
    std::string found;
    catalog->get_partitions(path, {.filter = filter},
                            [&](Partition&& partition) { found += partition.properties["label"]; });
    std::ranges::sort(found);
    EXPECT_EQ(found, expected) << filter;
  }
  EXPECT_THAT(catalog->list_partitions(path, {.spec = {{"s", "a"}}, .filter = "n = 2"}),
              ElementsAre(parse_partition_name(rows.at('a'))));

  const std::vector<std::pair<std::string, std::string>> refused{
      {"id = 1", "1:1: InvalidArgument: `id` is not a partition key"},
      {"s = 20240101", "single quotes"},
      {"date = 2024-01-01", "single quotes"},
      {"date = '2023-02-29'", "is of type DATE"},
      {"n = NULL", "IS NULL"},
      {"n = 1; n = 2", "end of the filter"},
      {"n = 1 AND", "a partition key"},
  };
  for (const auto& item : refused)
    EXPECT_ERROR(catalog->list_partitions(path, {.filter = item.first}), InvalidArgument, item.second);
  EXPECT_ERROR(catalog->list_partitions(path, {.filter = std::string(5000, '(')}), LimitExceeded, "");
}

TEST_P(Contract, ASpecMustFitTheKeys) {
  const ObjectPath path = create("t", hive_table({{"dt", DataType::date()}, {"n", DataType::tinyint()}}));
  const std::vector<std::pair<PartitionSpec, std::string>> cases{
      {{{"dt", "2024-01-01"}}, "`n` of table"},
      {{{"dt", "2024-01-01"}, {"n", "1"}, {"x", "1"}}, "`x` is not a partition key"},
      {{{"dt", ""}, {"n", "1"}}, "empty value"},
      {{{"dt", "20240101"}, {"n", "1"}}, "is of type DATE"},
      {{{"dt", "2024-01-01"}, {"n", "128"}}, "is of type TINYINT"},
  };
  for (const auto& item : cases) {
    const std::vector<Partition> partitions{{.spec = {{"dt", "2024-01-02"}, {"n", "1"}}}, {.spec = item.first}};
    EXPECT_ERROR(catalog->add_partitions(path, partitions, IfExists::ignore), InvalidArgument, item.second);
  }
  EXPECT_EQ(catalog->list_partitions(path), Specs{});
  EXPECT_ERROR(catalog->list_partitions(create("plain", hive_table())), TableNotPartitioned, "`plain`");
}

TEST_P(Contract, BulkPartitionCallsCanBeRepeated) {
  const ObjectPath path = create("t", numbered_table());
  std::vector<Partition> partitions = numbered_partitions(70);
  EXPECT_EQ(catalog->add_partitions(path, std::span(partitions).first(10), IfExists::fail), 10U);
  EXPECT_ERROR(catalog->add_partitions(path, std::span(partitions).subspan(9, 2), IfExists::fail),
               PartitionAlreadyExists, "`t`");
  partitions.push_back(partitions.back());
  EXPECT_ERROR(catalog->add_partitions(path, std::span(partitions).last(2), IfExists::fail), PartitionAlreadyExists,
               "n=69");
  bool finished = false;
  EXPECT_EQ(catalog->add_partitions(path, partitions, IfExists::ignore,
                                    [&](std::size_t done, std::size_t total) { finished = done == total; }),
            60U);
  EXPECT_TRUE(finished);

  Specs streamed;
  catalog->get_partitions(path, {}, [&](Partition&& partition) { streamed.push_back(partition.spec); });
  EXPECT_EQ(streamed, catalog->list_partitions(path));

  const Specs doomed{{{"n", "1"}}, {{"n", "1"}}, {{"n", "2"}}, {{"n", "777"}}};
  EXPECT_ERROR(catalog->drop_partitions(path, doomed, IfMissing::fail), PartitionNotFound, "`t`");
  EXPECT_EQ(catalog->drop_partitions(path, doomed, IfMissing::ignore), 2U);
  EXPECT_EQ(catalog->drop_partitions(path, doomed, IfMissing::ignore), 0U);
  EXPECT_EQ(catalog->list_partitions(path).size(), 68U);
}

TEST_P(Contract, OneOfSeveralWritersAddsAPartition) {
  const ObjectPath path = create("t", numbered_table());
  for (const Partition& partition : numbered_partitions(3)) {
    std::atomic<int> added = 0;
    detail::parallel_for(
        4, 4, [&](std::size_t) { added += catalog->add_partition(path, partition, IfExists::ignore) ? 1 : 0; });
    EXPECT_EQ(added, 1);
  }
  EXPECT_EQ(catalog->list_partitions(path).size(), 3U);
}

TEST_P(Contract, PartitionsAreAlteredAndRenamed) {
  const ObjectPath path = create("t", numbered_table());
  const auto partitions = numbered_partitions(3);
  catalog->add_partitions(path, std::span(partitions).first(2), IfExists::fail);
  Partition expected = catalog->get_partition(path, partitions[0].spec);
  const auto edit = [&](Partition& partition) {
    partition.properties["checked"] = "yes";
    partition.location = "file:" + (scratch.path() / "elsewhere").string();
    partition.storage = stored_as("orc");
  };
  catalog->alter_partition(path, partitions[0].spec, edit, IfMissing::fail);
  edit(expected);
  EXPECT_EQ(catalog->get_partition(path, partitions[0].spec), expected);

  const auto rename_to = [&](int n) {
    return [&partitions, n](Partition& partition) { partition.spec = partitions[n].spec; };
  };
  EXPECT_ERROR(catalog->alter_partition(path, partitions[1].spec, rename_to(0), IfMissing::fail),
               PartitionAlreadyExists, "n=0");
  catalog->alter_partition(path, partitions[1].spec, rename_to(2), IfMissing::fail);
  EXPECT_THAT(catalog->list_partitions(path), ElementsAre(partitions[0].spec, partitions[2].spec));
  EXPECT_ERROR(catalog->alter_partition(path, partitions[1].spec, edit, IfMissing::fail), PartitionNotFound, "n=1");
  EXPECT_NO_THROW(catalog->alter_partition(path, partitions[1].spec, edit, IfMissing::ignore));

  catalog->rename_table(path, "u", IfMissing::fail);
  EXPECT_EQ(catalog->get_partition(at("u"), partitions[0].spec), expected);
  EXPECT_ERROR(alter(at("u"), [](Table& table) { table.partition_keys.clear(); }), InvalidArgument, "partition keys");
}

TEST_P(Contract, AKeysNewTypeMustFitItsPartitions) {
  const ObjectPath path = create("t", numbered_table());
  catalog->add_partition(path, {.spec = {{"n", "300"}}}, IfExists::fail);
  const auto retype = [&](const DataType& type) {
    alter(path, [&](Table& table) { table.columns.back().type = type; });
  };
  EXPECT_ERROR(retype(DataType::tinyint()), InvalidArgument, "n=300 would no longer fit");
  retype(DataType::bigint());
  EXPECT_EQ(catalog->get_table(path).columns.back().type, DataType::bigint());
}

TEST_P(Contract, StatisticsBelongToATableOrAPartition) {
  Table table = numbered_table();
  for (const char* type : {"BOOLEAN", "DOUBLE", "DECIMAL(10,2)", "BYTES", "DATE"}) {
    table.columns.insert(table.columns.end() - 1, {"c" + std::to_string(table.columns.size()), parse_type(type)});
  }
  const PartitionSpec spec{{"n", "1"}};
  catalog->add_partition(create("parts", table), {.spec = spec}, IfExists::fail);
  table.partition_keys.clear();
  create("whole", table);

  using Kind = StatisticsKind;
  for (const auto& [path, partition] : {std::pair(at("whole"), PartitionSpec{}), std::pair(at("parts"), spec)}) {
    ColumnStatisticsMap columns{
        {"id", {.null_count = 1, .distinct_count = 2, .min = INT64_MIN, .max = INT64_MAX}},
        {"name", {.kind = Kind::string, .distinct_count = 3, .max_length = 9, .average_length = 4.5}},
        {"c3", {.kind = Kind::boolean, .null_count = 1, .true_count = 2, .false_count = 3}},
        {"c4", {.kind = Kind::floating, .distinct_count = 1, .min = -0.1, .max = 1e300}},
        {"c5", {.kind = Kind::decimal, .distinct_count = 2, .min = "-1.55", .max = "12345678.99"}},
        {"c6", {.kind = Kind::binary, .max_length = 7, .average_length = 2}},
        {"c7", {.kind = Kind::date, .distinct_count = 2, .min = std::int64_t{-1}, .max = std::int64_t{19000}}},
    };
    EXPECT_EQ(catalog->get_column_statistics(path, partition), ColumnStatisticsMap{});
    catalog->set_column_statistics(path, columns, partition);
    columns["name"].null_count = 5;
    catalog->set_column_statistics(path, {{"name", columns["name"]}}, partition);

    const TableStatistics figures{.row_count = 10, .file_count = 2, .total_size = 4096};
    catalog->set_statistics(path, figures, partition);
    alter(path, [](Table& stored) { stored.comment = "unrelated"; });
    EXPECT_EQ(catalog->get_statistics(path, partition), figures);
    EXPECT_EQ(catalog->get_column_statistics(path, partition), columns);
  }
  EXPECT_EQ(catalog->get_statistics(at("parts")).row_count, std::nullopt);
  EXPECT_ERROR(catalog->get_statistics(at("parts"), {{"n", "2"}}), PartitionNotFound, "n=2");
  EXPECT_ERROR(catalog->set_column_statistics(at("parts"), {{"id", {}}}, {{"n", "2"}}), PartitionNotFound, "n=2");
  EXPECT_ERROR(catalog->set_statistics(at("whole"), {.row_count = -1}), InvalidArgument, "negative");
  EXPECT_ERROR(catalog->set_column_statistics(at("whole"), {{"nope", {}}}), InvalidArgument, "no such column");
  EXPECT_ERROR(catalog->set_column_statistics(at("whole"), {{"name", {}}}), InvalidArgument, "do not fit STRING");
  EXPECT_ERROR(catalog->set_column_statistics(at("whole"), {{"id", {.min = 0.5}}}), InvalidArgument,
               "does not fit BIGINT");
}

}  // namespace
}  // namespace hivelink::test

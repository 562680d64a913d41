#include "hivelink/parameters.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "hivelink/record_codec.hpp"

namespace hivelink::test {
namespace {

Table wide_table(std::size_t columns) {
  // Options that sort before, between and after the keys that hold the definition.
  Table table{.comment = "wide",
              .options = {{"a", ""},
                          {"commenu", "1"},
                          {"partition.keys", "2"},
                          {"partition.l", "3"},
                          {"schema", "4"},
                          {"schema-registry", "5"},
                          {"schemas", "6"},
                          {"用户", "7"}}};
  for (std::size_t i = 0; i < columns; ++i) {
    const std::string name = "c" + std::to_string(i);
    table.columns.push_back({.name = name, .type = DataType::timestamp(3), .comment = i % 2 == 0 ? "" : name});
    if (i % 3 == 1) table.columns.back().kind = ColumnKind::metadata;
    if (i % 3 == 2) table.partition_keys.push_back(name);
  }
  table.columns[0].type = table.columns[0].type.not_null();
  table.primary_key = PrimaryKey{{"c0"}, "key"};
  table.watermark = Watermark{"c0", "`c0`", DataType::timestamp(3)};
  return table;
}

TEST(Parameters, ThoseOfANewTableAreInOrderAtAnyWidth) {
  for (const std::size_t columns : {1, 2, 9, 10, 11, 19, 20, 21, 99, 100, 101, 110, 199, 200, 201, 1000, 1234}) {
    const Table table = wide_table(columns);
    const TableRecord record = encode_table({"db", "t"}, table).record;
    const Properties sorted = record.parameters;
    EXPECT_EQ(record.parameters, Parameters(sorted)) << columns;
    EXPECT_EQ(record.parameters.at("flink.schema." + std::to_string(columns - 1) + ".name"), table.columns.back().name);
    EXPECT_EQ(decode_table(record), table) << columns;
  }
}

TEST(Parameters, ChangeAsAMapDoes) {
  Parameters parameters = encode_table({"db", "t"}, wide_table(12)).record.parameters;
  Properties expected = parameters;
  std::vector<std::string> keys = {"", "A", "zz", std::string("a\0b", 3), std::string(3000, 'k')};
  for (const auto& [key, value] : expected) keys.push_back(key);
  std::mt19937 random(3);
  for (int step = 0; step < 3000; ++step) {
    const std::string& key = keys[random() % keys.size()];
    const std::string value(random() % 20, static_cast<char>('a' + (step % 26)));
    switch (random() % 3) {
      case 0: ASSERT_EQ(parameters.erase(key), expected.erase(key) == 1); break;
      case 1: ASSERT_EQ(parameters.insert(key, value), expected.emplace(key, value).second); break;
      default: parameters[key] = expected[key] = value;
    }
    ASSERT_EQ(parameters, Parameters(expected)) << step;
    const std::string& other = keys[random() % keys.size()];
    ASSERT_EQ(parameters.get(other), expected.contains(other) ? std::optional(expected[other]) : std::nullopt);
    ASSERT_TRUE(!expected.contains(keys[4]) || !parameters.keys_fit(2999));
  }
}

TEST(Parameters, TakeViewsOfThemselves) {
  Parameters parameters = {{"b", "a"}, {"c", std::string(100, 'c')}};
  parameters.insert(parameters.at("b"), parameters.at("c"));
  parameters.set(parameters.find("b")->first, parameters.at("c").substr(98));
  EXPECT_EQ(parameters, (Parameters{{"a", std::string(100, 'c')}, {"b", "cc"}, {"c", std::string(100, 'c')}}));
  EXPECT_THROW((void)parameters.at("d"), std::out_of_range);
}

}  // namespace
}  // namespace hivelink::test

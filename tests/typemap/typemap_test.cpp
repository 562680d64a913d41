// Each spelling that DDL accepts is a case in tests/conformance/types.jsonl; these are the rest.
#include <gmock/gmock.h>

#include <random>

#include "hivelink/limits.hpp"
#include "hivelink/partition.hpp"
#include "hivelink/type_mapping.hpp"
#include "support/errors.hpp"

namespace hivelink {
namespace {

using ::testing::ElementsAre;

DataType random_type(std::mt19937& random, int depth) {
  const auto below = [&](int bound) { return static_cast<int>(random() % static_cast<unsigned>(bound)); };
  const auto inner = [&] { return random_type(random, depth - 1); };
  const auto nullable_type = [&] {
    switch (below(depth > 0 ? 16 : 10)) {
      case 0: return DataType::character(1 + below(300));
      case 1: return below(2) == 0 ? DataType::string() : DataType::varchar(1 + below(70'000));
      case 2: return below(2) == 0 ? DataType::bytes() : DataType::binary(1 + below(9));
      case 3: return DataType::decimal(19 + below(20), below(20));
      case 4: return DataType::timestamp(below(10));
      case 5: return below(2) == 0 ? DataType::timestamp_ltz(below(10)) : DataType::timestamp_tz(below(10));
      case 6: return DataType::interval(IntervalUnit::day, IntervalUnit::second, 1 + below(6), below(10));
      case 7: return DataType::raw("a.B", "it's");
      case 8: return DataType::integer();
      case 9: return DataType::float64();
      case 10: return DataType::array(inner());
      case 11: return DataType::multiset(inner());
      case 12: return DataType::map(inner(), inner());
      default:
        return DataType::row({{"a b", inner(), below(2) == 0 ? "" : "it's"}, {below(2) == 0 ? "名" : "x`y", inner()}});
    }
  };
  return nullable_type().with_nullable(below(3) != 0);
}

std::string nested_arrays(std::size_t depth, std::string_view open) {
  std::string text;
  for (std::size_t i = 0; i < depth; ++i) text += open;
  return text + "int" + std::string(depth, '>');
}

TEST(DataType, HasOnlyItsOwnParts) {
  EXPECT_EQ(DataType::map(DataType::date(), DataType::bigint()).value(), DataType::bigint());
  EXPECT_THROW((void)DataType::integer().element(), InvalidArgument);
  EXPECT_THROW((void)DataType::array(DataType::date()).value(), InvalidArgument);
}

TEST(FlinkTypes, PrintThenParseGivesTheSameType) {
  std::mt19937 random(1);
  int mapped = 0;
  for (int round = 0; round < 3000; ++round) {
    const DataType type = random_type(random, 3);
    ASSERT_EQ(parse_type(to_string(type)), type) << to_string(type);
    ASSERT_EQ(parse_stored_type(to_string(type, TypeStyle::stored)), type) << to_string(type);
    HiveType hive;
    try {
      hive = to_hive(type, "c", Widen::yes);
    } catch (const UnsupportedType&) {
      continue;
    }
    ++mapped;
    ASSERT_EQ(parse_hive_type(to_string(hive)), hive);
    ASSERT_EQ(parse_hive_type(to_ddl(hive)), hive);
    ASSERT_EQ(to_hive(to_flink(hive)), hive);
  }
  EXPECT_GT(mapped, 1000);
}

TEST(FlinkTypes, ThoseOutsideDdlAreParsed) {
  EXPECT_EQ(to_string(parse_type("interval year")), "INTERVAL YEAR(2)");
  EXPECT_EQ(to_string(parse_type("INTERVAL DAY TO SECOND")), "INTERVAL DAY(2) TO SECOND(6)");
  EXPECT_EQ(to_string(parse_type("TIMESTAMP WITH TIME ZONE")), "TIMESTAMP(6) WITH TIME ZONE");
  EXPECT_EQ(parse_type("NULL").kind(), TypeKind::null);
  EXPECT_EQ(parse_stored_type("VARCHAR"), DataType::varchar(1));
  EXPECT_EQ(parse_stored_type("LEGACY('DECIMAL', 'DECIMAL')").kind(), TypeKind::legacy);
  EXPECT_ERROR(parse_type("INTERVAL MONTH TO DAY"), InvalidArgument, "there is no INTERVAL MONTH TO DAY");
}

TEST(FlinkTypes, MistakesAreNamedWithAFix) {
  EXPECT_ERROR(parse_type("ARRAY<TEXT>"), SyntaxError, ":1:7:");
  EXPECT_ERROR(parse_type("DATETIME"), SyntaxError, "in Flink, write TIMESTAMP(3)");
  EXPECT_ERROR(parse_type("STIRNG"), SyntaxError, "did you mean `STRING`?");
  EXPECT_ERROR(parse_type("VARCHAR(2147483648)"), InvalidArgument, "cannot be above");
  EXPECT_ERROR(parse_type("INT; INT"), SyntaxError, "the end of the type");
}

TEST(Types, NestUpToTheLimit) {
  const std::string deepest = nested_arrays(limits::nesting, "array<");
  EXPECT_EQ(to_string(to_hive(parse_type(deepest))), deepest);
  EXPECT_EQ(to_flink(parse_hive_type(deepest)), parse_type(deepest));
  EXPECT_ERROR(parse_type(nested_arrays(100'000, "array<")), LimitExceeded, "200 levels");
  EXPECT_ERROR(parse_hive_type(nested_arrays(100'000, "array<")), LimitExceeded, "200 levels");
  std::string postfix = "INT";
  for (int i = 0; i < 100'000; ++i) postfix += " ARRAY";
  EXPECT_ERROR(parse_type(postfix), LimitExceeded, "200 levels");
}

TEST(Mapping, ARefusalNamesThePathTheLimitAndTheFix) {
  const DataType type = parse_type("ROW<items ARRAY<ROW<`at` TIMESTAMP(3)>>>");
  EXPECT_ERROR(to_hive(type, "order"), UnsupportedType, "`order.items[].at`: a Hive table cannot store TIMESTAMP(3)");
  EXPECT_ERROR(to_hive(type, "order"), UnsupportedType,
               "nanosecond precision; declare it as TIMESTAMP(9), or pass --widen");
  EXPECT_ERROR(to_hive(parse_type("ROW<`a/b` INT>")), UnsupportedType, "cannot have the field `a/b`");
  EXPECT_ERROR(to_hive(parse_type("TIME"), "c", Widen::yes), UnsupportedType, "no time of day");
  EXPECT_ERROR(to_flink(parse_hive_type("map<int,uniontype<int,string>>"), "c"), UnsupportedType, "`c.value`");
}

TEST(Mapping, EachWideningAndLossIsReported) {
  std::vector<std::string> heard;
  const HiveType type = to_hive(parse_type("ROW<a CHAR(256), b MAP<BINARY(2), TIMESTAMP(0)>, c INT NOT NULL 'note'>"),
                                "r", Widen::yes, [&](const Diagnostic& warning) { heard.push_back(warning.message); });
  EXPECT_EQ(to_string(type), "struct<a:string,b:map<binary,timestamp>,c:int>");
  EXPECT_THAT(heard,
              ElementsAre("column `r.a`: widened CHAR(256) to string", "column `r.b.key`: widened BINARY(2) to binary",
                          "column `r.b.value`: widened TIMESTAMP(0) to timestamp", ::testing::HasSubstr("NOT NULL"),
                          ::testing::HasSubstr("comment")));
}

TEST(HiveTypes, AreReadInAnySpelling) {
  EXPECT_EQ(to_string(parse_hive_type(" STRUCT< `a b` : DECIMAL , 1x.y:Map<Integer, double precision> >")),
            "struct<a b:decimal(10,0),1x.y:map<int,double>>");
  EXPECT_EQ(parse_hive_type("timestamp with local time zone").kind, HiveKind::timestamp_local_tz);
  EXPECT_ERROR(parse_hive_type("varchar"), SyntaxError, "expected `(`");
  EXPECT_ERROR(parse_hive_type("char(256)"), InvalidArgument, "between 1 and 255");
  EXPECT_ERROR(parse_hive_type("map<int>"), SyntaxError, "expected `,`");
}

TEST(PartitionNames, FollowHivesEscaping) {
  const std::vector<std::string> keys = {"b", "a", "c"};
  const PartitionSpec spec = {{"a", "x+y 10:30/50%"}, {"b", "订单="}, {"c", std::nullopt}};
  const std::string name = "b=订单%3D/a=x+y 10%3A30%2F50%25/c=__HIVE_DEFAULT_PARTITION__";
  EXPECT_EQ(partition_name(keys, spec), name);
  EXPECT_EQ(parse_partition_name(name), spec);
  EXPECT_EQ(parse_partition_name("a=50%/b=%2"), (PartitionSpec{{"a", "50%"}, {"b", "%2"}}));
  EXPECT_ERROR(parse_partition_name("a=1/b"), InvalidArgument, "not a partition name");
}

}  // namespace
}  // namespace hivelink

// What Flink's answers cannot show: users' functions, messages and limits.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hivelink/limits.hpp"
#include "sample_catalog.hpp"
#include "support/errors.hpp"

namespace hivelink::test {
namespace {

using ::testing::ElementsAre;
using Cases = std::initializer_list<std::pair<std::string, std::string>>;

std::string repeat(std::string_view text, std::size_t count) {
  std::string out;
  for (std::size_t i = 0; i < count; ++i) out += text;
  return out;
}

class Expressions : public ::testing::Test {
 protected:
  SampleCatalog catalog;
};

TEST_F(Expressions, AUsersFunctionTakesItsTypeFromACast) {
  for (const auto& [text, answer] : Cases{
           {"CAST(Twice(ni) AS BIGINT)", "CAST(`hive`.`db`.`Twice`(`ni`) AS BIGINT)\tBIGINT"},
           {"CAST(db.twice(ni, NULL) + 1 AS INT) * 2", "CAST(`hive`.`db`.`twice`(`ni`, NULL) + 1 AS INTEGER) * 2\tINT"},
           {"TRY_CAST(twice().x[1] AS DATE)", "TRY_CAST(`hive`.`db`.`twice`().`x`[1] AS DATE)\tDATE"},
           {"COALESCE(CAST(twice(i) AS INT), l)",
            "COALESCE(CAST(CAST(`hive`.`db`.`twice`(`i`) AS INTEGER) AS BIGINT), `l`)\tBIGINT"},
       }) {
    EXPECT_EQ(catalog.answer(text), answer);
  }
  EXPECT_ERROR(catalog.expression("1 + Twice(i)"), InvalidArgument, "1:5: InvalidArgument: the type of `Twice`");
  EXPECT_ERROR(catalog.expression("Twice(i) IS NULL"), InvalidArgument, "CAST(... AS type)");
  EXPECT_ERROR(catalog.expression("CAST(thrice(i) AS INT)"), InvalidArgument, "there is no function `thrice`");
  EXPECT_ERROR(catalog.expression("CAST(Twice(nope) AS INT)"), InvalidArgument, "there is no column `nope`");
}

TEST_F(Expressions, ATemporarySystemFunctionHidesABuiltInOne) {
  catalog.temporary_system_function = "nullif";
  EXPECT_ERROR(catalog.expression("nullif(i, 1)"), InvalidArgument, "the type of `nullif`");
  EXPECT_EQ(catalog.answer("CAST(nullif(i) AS INT)"), "CAST(`nullif`(`i`) AS INTEGER)\tINT");
}

TEST_F(Expressions, AViewNeedsACastOnlyForTheFunctionsThatItSelects) {
  const auto query =
      catalog.view("SELECT CAST(twice(id) AS INT) AS n FROM orders JOIN orders o USING (id) WHERE twice(1) > 2");
  EXPECT_THAT(query.text.original, ::testing::EndsWith("WHERE `twice`(1) > 2"));
  EXPECT_THAT(query.text.expanded, ::testing::EndsWith("WHERE `hive`.`db`.`twice`(1) > 2"));
  EXPECT_THAT(query.tables, ElementsAre(ElementsAre("hive", "db", "orders")));
  EXPECT_EQ(query.columns.at(0).type, DataType::integer());
  EXPECT_ERROR(catalog.view("SELECT twice(id) FROM orders"), InvalidArgument, "CAST(... AS type)");
}

TEST_F(Expressions, MistakesGetAPlaceAndAFix) {
  for (const auto& [text, message] : Cases{
           {"1 + (s + b)", "1:6: InvalidArgument: `+` cannot take (STRING, BOOLEAN)"},
           {"TO_TIMESTAMP(l)", "hint: it takes (text) or (text, text)"},
           {"CONCAT(s, NULL)", "CAST(NULL AS STRING)"},
           {"nvl(i, 0)", "write COALESCE(value, other)"},
           {"to_timestmp(s)", "did you mean `TO_TIMESTAMP`?"},
           {"ltz7", "did you mean `ltz"},
           {"m.k", "map['key']"},
           {"count(i)", "COUNT is an aggregate function"},
           {"ts - INTERVAL '120' SECOND", "write SECOND(3)"},
           {"DATE '2023-02-29'", "1:6: InvalidArgument: this is not a valid DATE"},
           {"''", "CAST('' AS STRING)"},
           {"CASE WHEN b THEN 1 ELSE 'a' END", "1:25: InvalidArgument: this result is CHAR(1)"},
       }) {
    EXPECT_ERROR(catalog.expression(text), InvalidArgument, message);
  }
  for (const auto& [text, message] : Cases{
           {"i != 1", "write `<>`"},
           {"i::int", "write CAST(value AS type)"},
           {"day(ts)", "write DAYOFMONTH(date)"},
           {"ts - INTERVAL '5' MILLISECOND", "INTERVAL '0.005' SECOND"},
           {"upper(s", "expected `,` or `)`"},
       }) {
    EXPECT_ERROR(catalog.expression(text), SyntaxError, message);
  }
  EXPECT_ERROR(catalog.view("SELECT note FROM orders, customers"), InvalidArgument, "write `orders`.`note`");
  EXPECT_ERROR(catalog.view("SELECT id FROM orders GROUP BY note"), InvalidArgument, "`id` is neither grouped");
  EXPECT_ERROR(catalog.view("SELECT id FROM nowhere"), TableNotFound, "1:16");
}

TEST_F(Expressions, OtherQueriesAreRefusedByName) {
  for (const auto& [text, name] : Cases{
           {"WITH x AS (SELECT 1) SELECT * FROM x", "WITH"},
           {"VALUES (1)", "VALUES"},
           {"(SELECT id FROM orders) UNION SELECT id FROM refunds", "UNION"},
           {"SELECT id FROM orders EXCEPT SELECT id FROM refunds", "EXCEPT"},
           {"SELECT id FROM orders ORDER BY id", "ORDER BY"},
           {"SELECT id FROM orders o LIMIT 1", "LIMIT"},
           {"SELECT id FROM (SELECT id FROM orders)", "subqueries"},
           {"SELECT id FROM orders WHERE NOT EXISTS (SELECT 1)", "subqueries"},
           {"SELECT id FROM orders WHERE id IN (SELECT 1)", "subqueries"},
           {"SELECT SUM(id) OVER (ORDER BY ts) FROM orders", "OVER"},
           {"SELECT ROW_NUMBER() OVER (ORDER BY ts) FROM orders", "OVER"},
           {"SELECT LAG(id) OVER w FROM orders", "OVER"},
           {"SELECT 1 FROM orders GROUP BY ROLLUP (id)", "ROLLUP"},
           {"SELECT 1 FROM orders GROUP BY GROUPING SETS ((id))", "GROUPING SETS"},
           {"SELECT 1 FROM orders GROUP BY TUMBLE(ts, INTERVAL '1' DAY)", "TUMBLE"},
           {"SELECT * FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' DAY))", "a table function"},
           {"SELECT * FROM customers CROSS JOIN UNNEST(tags)", "UNNEST"},
           {"SELECT * FROM orders, LATERAL TABLE(f(id))", "LATERAL"},
           {"SELECT * FROM orders JOIN refunds FOR SYSTEM_TIME AS OF ts ON TRUE", "FOR SYSTEM_TIME"},
           {"SELECT * FROM orders MATCH_RECOGNIZE (ORDER BY ts)", "MATCH_RECOGNIZE"},
           {"SELECT * FROM orders /*+ OPTIONS('a' = 'b') */", "a hint"},
       }) {
    EXPECT_ERROR(catalog.view(text), Unsupported, "Unsupported: " + name) << text;
  }
}

TEST_F(Expressions, ACarriageReturnStaysEscaped) { EXPECT_EQ(catalog.expression("U&'a\\000Db'").sql, "U&'a\\000Db'"); }

TEST_F(Expressions, LongChainsTakeNoStack) {
  constexpr std::size_t terms = 100'000;
  EXPECT_EQ(catalog.answer("i" + repeat("+i", terms)), "`i`" + repeat(" + `i`", terms) + "\tINT");
  const std::string sum = "id" + repeat("+id", terms / 10);
  EXPECT_EQ(catalog.view("SELECT " + sum + " FROM orders GROUP BY " + sum).columns.at(0).type,
            DataType::bigint().not_null());
  EXPECT_EQ(catalog.answer("CAST(twice()" + repeat("[1]", terms) + " AS INT)"),
            "CAST(`hive`.`db`.`twice`()" + repeat("[1]", terms) + " AS INTEGER)\tINT");
}

TEST_F(Expressions, DeepNestingIsRefused) {
  EXPECT_EQ(catalog.answer(repeat("(", limits::nesting - 1) + "i" + repeat(")", limits::nesting - 1)), "`i`\tINT");
  for (const char* opening :
       {"(", "- ", "NOT ", "abs(", "a[", "ARRAY[", "CAST(", "CASE WHEN ", "i IN (", "i BETWEEN ", "i = ANY (",
        "INTERVAL ", "POSITION(", "b OR b AND b = i + i * (", "SUM(i) FILTER (WHERE "}) {
    EXPECT_ERROR(catalog.expression(repeat(opening, 5000)), LimitExceeded, "") << opening;
  }
  EXPECT_ERROR(catalog.expression("CAST(a AS " + repeat("ARRAY<", 5000)), LimitExceeded, "");
  EXPECT_ERROR(catalog.expression("CAST(a AS INT" + repeat(" ARRAY", 5000) + ")"), LimitExceeded, "1:");
  EXPECT_ERROR(catalog.expression("b" + repeat(" IS TRUE", 5000)), LimitExceeded, "nested too deeply");
}

TEST_F(Expressions, TextThatWouldDoubleAtEachLevelIsRefused) {
  EXPECT_ERROR(catalog.expression(repeat("NULLIF(", 100) + "i" + repeat(", 1)", 100)), LimitExceeded, "too long");
  EXPECT_ERROR(catalog.expression(repeat("CASE ", 100) + "i" + repeat(" WHEN 1 THEN 1 WHEN 2 THEN 2 END", 100)),
               LimitExceeded, "too long");
}

TEST(ReferencedColumns, AreNeitherFunctionsNorFields) {
  EXPECT_THAT(detail::referenced_columns(
                  "`hive`.`db`.`f`(`r`.`x`, `ifnull`(`a``b`, `r`.`y`), CAST('`s`' AS ROW< `z` INTEGER >))"),
              ElementsAre("r", "a`b"));
  EXPECT_THAT(detail::referenced_columns("`f`(`r`.`x`) OVER (ORDER BY `ts`)"), ElementsAre("r", "ts"));
  EXPECT_THAT(detail::referenced_columns("CURRENT_TIMESTAMP"), ElementsAre());
}

}  // namespace
}  // namespace hivelink::test

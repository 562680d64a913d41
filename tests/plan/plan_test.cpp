// What only the library can arrange: a write between plan and apply, and records that no statement makes.
#include "hivelink/plan.hpp"

#include <gmock/gmock.h>

#include "hivelink/embedded_metastore.hpp"
#include "hivelink/export.hpp"
#include "support/errors.hpp"

namespace hivelink {
namespace {

using testing::HasSubstr;

class PlanTest : public testing::Test {
 protected:
  Plan plan(std::string script) {
    return make_plan(catalog, {Source("test.sql", std::move(script))}, {.prune = Prune::yes});
  }
  void apply(const Plan& changes) { apply_plan(catalog, changes, {.allow_drop = AllowDrop::yes}); }

  std::string exported() {
    std::string script;
    for (const ExportedObject& object : export_catalog(catalog).objects) script += object.sql;
    return script;
  }

  void store(TableRecord record) {
    record.database = "default";
    catalog.metastore().create_table(std::move(record), {});
  }

  HiveCatalog catalog{make_memory_metastore()};
};

TEST_F(PlanTest, StopsAtAnObjectThatChangedSinceItWasRead) {
  const std::string first = "CREATE TABLE t (a INT); CREATE FUNCTION f AS 'A'";
  for (const char* script : {"CREATE TABLE t (b INT); CREATE FUNCTION f AS 'B'",
                             "CREATE TABLE t (a INT) WITH ('connector' = 'hive'); CREATE FUNCTION f AS 'A'",
                             "CREATE FUNCTION f AS 'A'", "CREATE TABLE t (a INT)"}) {
    apply(plan(first));
    const Plan stale = plan(script);
    const std::string other = "CREATE TABLE t (a INT, other INT); CREATE FUNCTION f AS 'Other'";
    apply(plan(other));
    EXPECT_ERROR(apply(stale), Conflict, "someone else changed it");
    EXPECT_TRUE(plan(other).changes.empty()) << script;
  }
}

TEST_F(PlanTest, JudgesAViewThatItCannotParseByItsWords) {
  apply(plan("CREATE TABLE t (a INT, b INT)"));
  const auto risk_of_new_column = [&](const std::string& query) {
    catalog.drop_table({"default", "v"}, IfMissing::ignore);
    catalog.create_table({"default", "v"}, {.columns = {{"a", DataType::integer()}}, .view = ViewQuery{query, query}},
                         IfExists::fail);
    return make_plan(catalog, {Source("test.sql", "CREATE TABLE t (a INT, b INT, c INT)")}).changes.at(0).risk;
  };
  EXPECT_EQ(risk_of_new_column("SELECT * FROM `hive`.`default`.`t` LIMIT 1"), Risk::breaking);
  EXPECT_EQ(risk_of_new_column("SELECT COUNT(*) * `a` FROM `hive`.`default`.`t` LIMIT 1"), Risk::safe);
}

TEST_F(PlanTest, DoesNotOverwriteATableThatSomeoneElseCreated) {
  const Plan stale = plan("CREATE TABLE t (a INT)");
  apply(plan("CREATE TABLE t (b INT)"));
  EXPECT_ERROR(apply(stale), Conflict, "create table `default`.`t`");
}

TEST_F(PlanTest, AChangeThatIsMadeAlreadyAndNewStatisticsAreNoConflict) {
  apply(plan("CREATE TABLE t (a INT) WITH ('connector' = 'hive'); CREATE TABLE gone (a INT); CREATE TABLE v (a INT)"));
  const Plan next = plan(
      "CREATE TABLE t (a INT, b INT) WITH ('connector' = 'hive'); CREATE VIEW v AS SELECT a FROM t; CREATE DATABASE d");
  catalog.set_statistics({"default", "t"}, {.row_count = 7});
  apply(next);
  apply(next);
  EXPECT_EQ(catalog.get_statistics({"default", "t"}).row_count, 7);
  EXPECT_EQ(catalog.get_table({"default", "t"}).columns.size(), 2);
}

TEST_F(PlanTest, ExportsWhatHiveWroteWithoutDrift) {
  Storage text = stored_as("textfile");
  text.output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat";
  text.serde_parameters = {{"field.delim", ","}, {"colelction.delim", "|"}, {"path", "file:/x"}};
  text.bucket_count = 0;
  store({.name = "text", .type = "MANAGED_TABLE", .columns = {{"a", "decimal"}}, .storage = text});
  store({.name = "handled",
         .type = "MANAGED_TABLE",
         .parameters = {{"storage_handler", "example.Handler"}},
         .columns = {{"a", "int", "from deserializer"}},
         .storage = {.serde = "example.SerDe"}});
  store({.name = "odd", .type = "MANAGED_TABLE", .columns = {{"u", "uniontype<int,string>"}}, .storage = text});
  store({.name = "hive_view",
         .type = "VIRTUAL_VIEW",
         .columns = {{"a", "int"}},
         .view_original_text = "select a from text",
         .view_expanded_text = "select `text`.`a`\nfrom `default`.`text`"});

  const std::string script = exported();
  EXPECT_THAT(script, HasSubstr("\nCREATE TABLE `default`.`text`"));
  EXPECT_THAT(script, HasSubstr("\nSTORED BY 'example.Handler'"));
  EXPECT_THAT(script, HasSubstr("-- hivelink: keep table `default`.`odd`\n"));
  EXPECT_THAT(script, HasSubstr("-- hivelink: keep view `default`.`hive_view`\n"));
  EXPECT_TRUE(plan(script).changes.empty()) << script;

  const Plan replacing = plan(script + "CREATE TABLE odd (u INT)");
  ASSERT_EQ(replacing.changes.size(), 1);
  EXPECT_EQ(replacing.changes[0].operation, Operation::replace);
  apply(replacing);
  EXPECT_EQ(catalog.get_table({"default", "odd"}).columns[0].type, DataType::integer());
}

TEST_F(PlanTest, AnOlderFlinksSpellingIsNoDrift) {
  store({.name = "t",
         .type = "MANAGED_TABLE",
         .parameters = {{"is_generic", "true"},
                        {"flink.schema.0.name", "a"},
                        {"flink.schema.0.data-type", "INT NOT NULL"},
                        {"flink.schema.1.name", "b"},
                        {"flink.schema.1.data-type", "INT NOT NULL"},
                        {"flink.schema.1.expr", "a+1"},
                        {"flink.schema.primary-key.name", "PK_128"},
                        {"flink.schema.primary-key.columns", "a"}}});
  EXPECT_TRUE(plan("CREATE TABLE t (a INT PRIMARY KEY NOT ENFORCED, b AS a + 1)").changes.empty());
}

}  // namespace
}  // namespace hivelink

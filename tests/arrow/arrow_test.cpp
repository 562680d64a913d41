#include "hivelink/arrow.hpp"

#include <gmock/gmock.h>

#include <deque>

#include "hivelink/error.hpp"

namespace hivelink {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Builds schemas as another library would hand them over.
class FromArrow : public testing::Test {
 protected:
  ArrowSchema* node(const char* format, const char* name = "c", std::vector<ArrowSchema*> children = {}) {
    auto& kept = children_.emplace_back(std::move(children));
    return &nodes_.emplace_back(ArrowSchema{.format = format,
                                            .name = name,
                                            .flags = ARROW_FLAG_NULLABLE,
                                            .n_children = std::ssize(kept),
                                            .children = kept.data(),
                                            .release = [](ArrowSchema*) { FAIL() << "the caller releases"; }});
  }
  std::string type_of(ArrowSchema* field) {
    return to_string(table_from_arrow(*node("+s", "", {field})).columns[0].type);
  }

 private:
  std::deque<ArrowSchema> nodes_;
  std::deque<std::vector<ArrowSchema*>> children_;
};

struct Exported {
  ArrowSchema schema;
  explicit Exported(const Table& table, ArrowColumns columns = ArrowColumns::all)
      : schema(table_to_arrow(table, columns)) {}
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported() { schema.release(&schema); }
};

Table table_of(std::string_view type) { return {.columns = {{.name = "c", .type = parse_type(type)}}}; }

TEST_F(FromArrow, EachScalarBecomesATypeThatHoldsAllItsValues) {
  const std::pair<const char*, const char*> cases[] = {{"b", "BOOLEAN"},
                                                       {"c", "TINYINT"},
                                                       {"C", "SMALLINT"},
                                                       {"s", "SMALLINT"},
                                                       {"S", "INT"},
                                                       {"i", "INT"},
                                                       {"I", "BIGINT"},
                                                       {"l", "BIGINT"},
                                                       {"L", "DECIMAL(20, 0)"},
                                                       {"e", "FLOAT"},
                                                       {"f", "FLOAT"},
                                                       {"g", "DOUBLE"},
                                                       {"u", "STRING"},
                                                       {"U", "STRING"},
                                                       {"vu", "STRING"},
                                                       {"z", "BYTES"},
                                                       {"Z", "BYTES"},
                                                       {"vz", "BYTES"},
                                                       {"w:16", "BINARY(16)"},
                                                       {"d:10,2", "DECIMAL(10, 2)"},
                                                       {"d:38,0,256", "DECIMAL(38, 0)"},
                                                       {"d:5,-2", "DECIMAL(7, 0)"},
                                                       {"d:3,5", "DECIMAL(5, 5)"},
                                                       {"tdD", "DATE"},
                                                       {"tdm", "DATE"},
                                                       {"tts", "TIME(0)"},
                                                       {"ttn", "TIME(9)"},
                                                       {"tsm:", "TIMESTAMP(3)"},
                                                       {"tsn:", "TIMESTAMP(9)"},
                                                       {"tsu:Asia/Tokyo", "TIMESTAMP_LTZ(6)"}};
  for (const auto& [format, type] : cases) EXPECT_EQ(type_of(node(format)), type) << format;
}

TEST_F(FromArrow, EncodingsAndListLayoutsDoNotShow) {
  for (const char* list : {"+l", "+L", "+vl", "+vL", "+w:3"}) {
    EXPECT_EQ(type_of(node(list, "c", {node("i")})), "ARRAY<INT>") << list;
  }
  EXPECT_EQ(type_of(node("+r", "c", {node("i"), node("g")})), "DOUBLE");
  ArrowSchema* coded = node("s");
  coded->dictionary = node("u");
  coded->flags = 0;
  EXPECT_EQ(type_of(coded), "STRING NOT NULL");
}

TEST_F(FromArrow, RefusalNamesThePath) {
  for (const char* format : {"n", "tDs", "tiM", "+ud:0", "d:39,0,256", "d:x", "w:0", "t", "tsn", ""}) {
    ArrowSchema* order = node("+s", "order", {node("+l", "items", {node("+s", "item", {node(format, "at")})})});
    EXPECT_THAT([&] { type_of(order); }, ThrowsMessage<UnsupportedType>(HasSubstr("`order.items[].at`"))) << format;
  }
}

TEST_F(FromArrow, MalformedSchemasAreRefused) {
  const auto refused = [](const char* text) { return ThrowsMessage<InvalidArgument>(HasSubstr(text)); };
  EXPECT_THAT([] { return table_from_arrow({}); }, refused("released"));
  EXPECT_THAT([&] { return table_from_arrow(*node("i")); }, refused("not a struct"));
  EXPECT_THAT([&] { type_of(node(nullptr)); }, refused("no format"));
  EXPECT_THAT([&] { type_of(node("i", nullptr)); }, refused("without a name"));
  EXPECT_THAT([&] { type_of(node("i", "\xff")); }, refused("not UTF-8"));
  EXPECT_THAT([&] { type_of(node("+l")); }, refused("0 children, not 1"));
  EXPECT_THAT([&] { type_of(node("+l", "c", {nullptr})); }, refused("lacks a child"));
  EXPECT_THAT([&] { return table_from_arrow(*node("+s", "", {node("i", "twice"), node("i", "twice")})); },
              refused("twice"));
  ArrowSchema* loop = node("i");
  loop->dictionary = loop;
  EXPECT_THROW(type_of(loop), LimitExceeded);
}

TEST(ToArrow, EveryTypeReadsBackTheSame) {
  const std::pair<const char*, const char*> cases[] = {{"BOOLEAN", "b"},
                                                       {"TINYINT", "c"},
                                                       {"SMALLINT", "s"},
                                                       {"INT NOT NULL", "i"},
                                                       {"BIGINT", "l"},
                                                       {"FLOAT", "f"},
                                                       {"DOUBLE", "g"},
                                                       {"DECIMAL(38, 18)", "d:38,18"},
                                                       {"CHAR(3)", "u"},
                                                       {"VARCHAR(9) NOT NULL", "u"},
                                                       {"STRING", "u"},
                                                       {"BINARY(4)", "w:4"},
                                                       {"VARBINARY(4)", "z"},
                                                       {"BYTES", "z"},
                                                       {"DATE", "tdD"},
                                                       {"TIME(0)", "tts"},
                                                       {"TIMESTAMP(1)", "tsm:"},
                                                       {"TIMESTAMP(4)", "tsu:"},
                                                       {"TIMESTAMP(9)", "tsn:"},
                                                       {"TIMESTAMP_LTZ(3)", "tsm:UTC"},
                                                       {"ARRAY<CHAR(2) NOT NULL>", "+l"},
                                                       {"MAP<VARCHAR(5), ARRAY<INT>>", "+m"},
                                                       {"MULTISET<STRING>", "+m"},
                                                       {"ROW<a INT 'first', `b c` ROW<d TIME(2)>>", "+s"}};
  for (const auto& [type, format] : cases) {
    Table table = table_of(type);
    table.comment = "订单";
    table.columns[0].comment = "a comment";
    const Exported exported(table);
    EXPECT_STREQ(exported.schema.children[0]->format, format) << type;
    EXPECT_TRUE(table_from_arrow(exported.schema) == table) << type;
  }
}

TEST(ToArrow, MapEntriesAndKeysAreNeverNullable) {
  const Exported exported(table_of("MAP<STRING, INT>"));
  const ArrowSchema& entries = *exported.schema.children[0]->children[0];
  EXPECT_EQ(entries.flags, 0);
  EXPECT_EQ(entries.children[0]->flags, 0);
  EXPECT_EQ(entries.children[1]->flags, ARROW_FLAG_NULLABLE);
}

TEST(ToArrow, MetadataLeftOnACastFieldIsIgnored) {
  const Exported exported(table_of("VARCHAR(9)"));
  exported.schema.children[0]->format = "l";
  EXPECT_EQ(to_string(table_from_arrow(exported.schema).columns[0].type), "BIGINT");
}

TEST(ToArrow, AChildMovedOutOutlivesItsParent) {
  ArrowSchema child{};
  {
    const Exported exported(table_of("ARRAY<INT>"));
    child = std::exchange(*exported.schema.children[0], {});
  }
  EXPECT_STREQ(child.children[0]->format, "i");
  child.release(&child);
  EXPECT_EQ(child.release, nullptr);
}

TEST(ToArrow, OnlyPhysicalColumnsOnRequest) {
  Table table = table_of("INT");
  table.columns.push_back({.name = "at", .type = DataType::timestamp(3), .kind = ColumnKind::metadata});
  EXPECT_EQ(Exported(table).schema.n_children, 2);
  EXPECT_EQ(Exported(table, ArrowColumns::physical).schema.n_children, 1);
}

TEST(ToArrow, RefusalNamesThePath) {
  EXPECT_THAT([] { const Exported exported(table_of("ROW<a INT, b ARRAY<INTERVAL DAY>>")); },
              ThrowsMessage<UnsupportedType>(HasSubstr("`c.b[]`")));
}

}  // namespace
}  // namespace hivelink

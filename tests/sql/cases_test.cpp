// Runs cases/*.test on each kind of catalog. A file is blocks with blank lines between them:
//
//   statement ok | statement warning | statement error TYPE | query
//   SQL
//   ----
//   text that the warning or error must contain, or the query's whole result
//
// Each file has a fresh database, which it sees as `db` in the catalog `c`.
// Its first line may end in "[catalogs: a b]" to name the only catalogs that it is for.
#include <gmock/gmock.h>

#include <filesystem>

#include "hivelink/builtin_catalogs.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/embedded_metastore.hpp"
#include "hivelink/in_memory_catalog.hpp"
#include "hivelink/session.hpp"
#include "support/peers.hpp"
#include "support/scratch.hpp"

namespace hivelink {
namespace {

struct Block {
  std::size_t line = 0;
  std::string directive;
  std::string sql;
  std::string expected;
};

std::vector<Block> read_blocks(const std::string& text) {
  std::vector<Block> blocks;
  std::string* filling = nullptr;
  std::size_t number = 0;
  for (const std::string_view line : detail::split(text, '\n')) {
    ++number;
    if (line.empty()) {
      filling = nullptr;
    } else if (line == "----") {
      filling = &blocks.back().expected;
    } else if (filling != nullptr) {
      filling->append(line).append("\n");
    } else if (!line.starts_with('#')) {
      filling = &blocks.emplace_back(Block{number, std::string(line)}).sql;
    }
  }
  return blocks;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string as_text(const Result& result) {
  std::string text = result.text;
  for (const std::vector<std::string>& row : result.rows) {
    std::string line;
    for (const std::string& cell : row) line += (&cell == row.data() ? "" : " | ") + cell;
    text += line.substr(0, line.find_last_not_of(" |") + 1) + '\n';
  }
  return text;
}

struct Case {
  std::filesystem::path file;
  std::string catalog;
};

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const auto& entry : std::filesystem::directory_iterator(HIVELINK_SOURCE_DIR "/tests/sql/cases")) {
    const std::string text = test::read_file(entry.path());
    const std::string first_line = text.substr(0, text.find('\n'));
    const std::size_t only = first_line.find("[catalogs:");
    for (const char* catalog : {"memory", "embedded", "2.3", "3.1", "4.0"}) {
      if (only == std::string::npos || first_line.find(catalog, only) != std::string::npos) {
        cases.push_back({entry.path(), catalog});
      }
    }
  }
  return cases;
}

class SqlCases : public ::testing::TestWithParam<Case> {
 protected:
  std::shared_ptr<Catalog> open(const std::string& kind) {
    if (kind == "memory") return std::make_shared<InMemoryCatalog>();
    if (kind != "embedded") return connect_with_conf_dir(test::shared_metastore(kind).conf_dir(), {{.warn = warn_}});
    return std::make_shared<HiveCatalog>(open_embedded_metastore(folder_.path() / "store.db"),
                                         HiveCatalogOptions{.warn = warn_});
  }

  void check(const Block& block, Session& session) {
    warnings_.clear();
    std::string outcome = "statement ok";
    std::string text;
    try {
      text = as_text(session.execute(replaced(block.sql, "`db`", database_)));
    } catch (const Error& error) {
      outcome = "statement error " + std::string(name_of(error.kind()));
      text = render(error.diagnostic(), "error");
    }
    if (block.directive == "statement warning" && outcome == "statement ok") text = warnings_;
    text = replaced(text, database_, "db");
    ASSERT_EQ(outcome, block.directive.starts_with("statement error") ? block.directive : "statement ok") << text;
    if (block.directive == "query") {
      EXPECT_EQ(text, block.expected);
    } else if (block.directive != "statement ok") {
      ASSERT_FALSE(block.expected.empty());
      EXPECT_THAT(text, ::testing::HasSubstr(std::string(detail::trim(block.expected))));
    }
  }

  test::TempDir folder_;
  std::string database_ = test::unique_name("sql");
  std::string warnings_;
  WarningHandler warn_ = [this](const Diagnostic& warning) { warnings_ += render(warning, "warning"); };
};

TEST_P(SqlCases, Hold) {
  const auto catalog = open(GetParam().catalog);
  catalog->create_database(database_, {}, IfExists::fail);
  Session session({.catalog_types = builtin_catalog_types(), .warn = warn_});
  session.register_catalog("c", catalog);
  session.use_catalog("c");
  session.use_database(database_);
  for (const Block& block : read_blocks(test::read_file(GetParam().file))) {
    SCOPED_TRACE(GetParam().file.string() + ':' + std::to_string(block.line));
    check(block, session);
  }
  catalog->drop_database(database_, IfMissing::ignore, Cascade::yes);
}

INSTANTIATE_TEST_SUITE_P(Files, SqlCases, ::testing::ValuesIn(all_cases()), [](const auto& named) {
  return named.param.file.stem().string() + '_' + replaced(named.param.catalog, ".", "_");
});

}  // namespace
}  // namespace hivelink

// Compares hivelink with what real Flink answered. docs/expressions.md says how to record the answers again.

#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <set>

#include "sample_catalog.hpp"

namespace hivelink::test {
namespace {

using Answers = std::map<std::string, std::string>;

Answers read_answers(const std::string& name) {
  std::ifstream file(HIVELINK_SOURCE_DIR "/tests/expr/flink/" + name);
  Answers answers;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    line = replaced(line, "¶", "\n");
    const std::size_t tab = line.find('\t');
    answers[line.substr(0, tab)] = line.substr(tab + 1);
  }
  return answers;
}

bool is_refusal(const std::string& answer) { return answer.starts_with('!'); }
std::string stored_text(const std::string& answer) { return answer.substr(0, answer.find('\t')); }

TEST(FlinkAnswers, AreOursButForTheListedDifferences) {
  Answers answers = read_answers("answers.tsv");
  ASSERT_GT(answers.size(), 4000U);
  answers.erase("SHOW FUNCTIONS");
  for (const auto& [question, ours] : read_answers("differences.tsv")) {
    EXPECT_NE(answers.at(question), ours) << question << " is no difference";
    answers[question] = ours;
  }
  SampleCatalog catalog;
  for (const auto& [question, expected] : answers) {
    const std::string answer = catalog.answer(question);
    EXPECT_EQ(is_refusal(answer) && is_refusal(expected) ? "!" : answer, expected) << question;
  }
}

std::string comparable_name(std::string_view name) { return replaced(detail::to_upper(name), "_", ""); }

TEST(FlinkAnswers, EveryFunctionThatFlinkListsIsKnown) {
  // SHOW FUNCTIONS also lists the methods of Flink's Table API and some internal functions. SQL cannot call these.
  constexpr std::string_view not_in_sql =
      "AGG_DECIMAL_MINUS AGG_DECIMAL_PLUS HIVE_AGG_DECIMAL_PLUS IS_JSON JSON_ARRAYAGG_ABSENT_ON_NULL "
      "JSON_ARRAYAGG_NULL_ON_NULL JSON_OBJECTAGG_ABSENT_ON_NULL JSON_OBJECTAGG_NULL_ON_NULL and array as asc at "
      "between desc distinct divide end equals flatten get greaterThan greaterThanOrEqual ifThenElse in isFalse "
      "isNotFalse isNotNull isNotTrue isNull isTrue lessThan lessThanOrEqual like lowerCase map minus minusPrefix not "
      "notBetween notEquals or over plus rangeTo reinterpretCast rowtime similar start streamRecordTimestamp sum0 "
      "temporalOverlaps times upperCase withColumns withoutColumns";
  std::set<std::string> known{comparable_name("CURRENT_WATERMARK")};  // Refused by name.
  for (const std::string_view name : detail::split(not_in_sql, ' ')) known.insert(comparable_name(name));
  for (const std::string& name : detail::builtin_function_names()) known.insert(comparable_name(name));
  const std::string listed = read_answers("answers.tsv").at("SHOW FUNCTIONS");
  ASSERT_GT(detail::split(listed, ' ').size(), 200U);
  for (const std::string_view name : detail::split(listed, ' '))
    EXPECT_TRUE(known.contains(comparable_name(name))) << name;
}

// Makes new expressions by putting one that Flink accepts in place of a column of its type in another.
class Composer {
 public:
  Composer() {
    for (const auto& [question, answer] : read_answers("answers.tsv")) {
      if (is_refusal(answer) || question.starts_with("SELECT ") || question.starts_with("WATERMARK ") ||
          question.starts_with("SHOW ")) {
        continue;
      }
      all_.push_back(question);
      by_type_[replaced(answer.substr(answer.find('\t') + 1), " NOT NULL", "")].push_back(question);
    }
  }

  const std::string& any() { return pick(all_); }

  std::string compose(const SampleCatalog& catalog, const std::string& outer, int depth) {
    std::string text;
    for (auto token = detail::lex(outer, 0, Dialect::flink); !token.text.empty();
         token = detail::lex(outer, token.offset + token.text.size(), Dialect::flink)) {
      const Column* column = depth > 0 ? catalog.find(token.text) : nullptr;
      const auto fitting = column == nullptr
                               ? by_type_.end()
                               : by_type_.find(to_string(column->type.with_nullable(true), TypeStyle::stored));
      text += fitting == by_type_.end() ? std::string(token.text)
                                        : "(" + compose(catalog, pick(fitting->second), depth - 1) + ")";
      text += ' ';
    }
    return text;
  }

  /// A piece of one expression, continued by a piece of another.
  std::string splice() {
    const std::string& a = any();
    const std::string& b = any();
    return a.substr(0, random_() % (a.size() + 1)) + b.substr(random_() % b.size());
  }

 private:
  const std::string& pick(const std::vector<std::string>& from) { return from[random_() % from.size()]; }

  std::mt19937 random_{1};
  std::vector<std::string> all_;
  std::map<std::string, std::vector<std::string>> by_type_;
};

TEST(StoredText, ResolvesToItself) {
  SampleCatalog catalog;
  Composer composer;
  int accepted = 0;
  for (int i = 0; i < 10'000; ++i) {
    const std::string text = i % 4 == 3 ? composer.splice() : composer.compose(catalog, composer.any(), i % 4);
    const std::string answer = catalog.answer(text);
    if (is_refusal(answer)) continue;
    ++accepted;
    EXPECT_EQ(catalog.answer(stored_text(answer)), answer) << text;
  }
  EXPECT_GT(accepted, 6000);
}

TEST(StoredText, OfAViewResolvesToItself) {
  SampleCatalog catalog;
  int accepted = 0;
  for (const auto& [question, answer] : read_answers("answers.tsv")) {
    if (!question.starts_with("SELECT ") || is_refusal(catalog.answer(question))) continue;
    ++accepted;
    const detail::ResolvedQuery query = catalog.view(question);
    for (const std::string& text : {query.text.original, query.text.expanded}) {
      const detail::ResolvedQuery again = catalog.view(text);
      EXPECT_EQ(again.text.expanded, query.text.expanded) << question;
      EXPECT_TRUE(std::ranges::equal(again.columns, query.columns, {}, &Column::type, &Column::type)) << question;
    }
  }
  EXPECT_GT(accepted, 150);
}

}  // namespace
}  // namespace hivelink::test

#include "metrics/text/rouge.h"

#include <gtest/gtest.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixtures.h"

namespace assay {
namespace {

// The scores are rouge-score's.
struct Case {
  std::string output;
  std::vector<std::string> references;
  Rouge expected;
};

void expect_case(const Case& given, RougeOptions options = {}) {
  const Rouge score = rouge(given.output, given.references, options);
  EXPECT_NEAR(score.unigrams, given.expected.unigrams, 1e-6) << given.output;
  EXPECT_NEAR(score.bigrams, given.expected.bigrams, 1e-6) << given.output;
  EXPECT_NEAR(score.subsequence, given.expected.subsequence, 1e-6) << given.output;
}

std::vector<Value> shared_rows(std::string_view file) {
  std::vector<Value> rows;
  for (const std::string& line : split(strip(read_file(testing::shared_path(file))), '\n')) {
    rows.push_back(parse_json(line, {}));
  }
  return rows;
}

TEST(Rouge, EqualsRougeScore) {
  const Case cases[] = {
      {"", {""}, {0, 0, 0}},
      {"cat", {""}, {0, 0, 0}},
      {"...", {"cat"}, {0, 0, 0}},
      {"cat", {"Cat!"}, {1, 0, 1}},
      {"The cats were running", {"a cat runs"}, {0.571429, 0, 0.571429}},
      {"was its", {"wa it"}, {0, 0, 0}},
      {"a b c d", {"d c b a", "x a b y z w"}, {1, 0.25, 0.4}},
      {"the the the cat", {"the cat the"}, {0.857143, 0.4, 0.571429}},
      {"naïve 3.5 x_y ٣", {"na ve 3 5 x y"}, {1, 1, 1}},
      {"日本語", {"日本語"}, {0, 0, 0}},
      {"\u212A İt", {"k i t"}, {1, 1, 1}},
      {"c d\na b", {"a b\nc d"}, {1, 0.666667, 0.5}},
  };
  for (const Case& given : cases) expect_case(given);
}

TEST(Rouge, EqualsRougeScoreBySentenceAndUnstemmed) {
  const Case cases[] = {
      {"\n\n", {"a\n"}, {0, 0, 0}},
      {"cats running", {"cat runs"}, {0, 0, 0}},
      {"c d\na b", {"a b\nc d"}, {1, 0.666667, 1}},
      {"a b", {"a b\n\na b"}, {0.666667, 0.5, 0.666667}},
      {"a b\nb c", {"a b c d"}, {0.75, 0.666667, 0.75}},
      {"b a\na", {"a b"}, {0.8, 0, 0.4}},
      {"a b\na", {"b a"}, {0.8, 0.666667, 0.8}},
      {"b a\nb", {"a b"}, {0.8, 0.666667, 0.8}},
  };
  for (const Case& given : cases) expect_case(given, {.stem = false, .by_sentence = true});
}

TEST(Rouge, NoReferenceScoresZero) { expect_case({"a cat", {}, {0, 0, 0}}); }

TEST(Rouge, MalformedBytesSeparateWords) { expect_case({"X\xFFY\xE2\x82", {"x y"}, {1, 1, 1}}); }

TEST(Rouge, EqualsRougeScoreOnEveryRowOfSciTldr) {
  SKIP_WITHOUT_SHARED();
  const std::vector<Value> papers = shared_rows("data/scitldr/test.jsonl");
  const std::vector<Value> scores = shared_rows("reference/rouge_scitldr.jsonl");
  ASSERT_EQ(papers.size(), 618);
  ASSERT_EQ(scores.size(), 618);
  for (size_t i = 0; i < papers.size(); ++i) {
    std::vector<std::string> references;
    for (const Value& target : papers[i].find("target")->list()) references.push_back(target.text());
    const auto score = [&](std::string_view name) { return scores[i].find(name)->number(); };
    expect_case({papers[i].find("source")->list()[0].text(),
                 references,
                 {score("rouge1"), score("rouge2"), score("rougeL")}});
  }
}

}  // namespace
}  // namespace assay

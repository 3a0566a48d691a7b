#include <cmath>

#include "tests/suites/loading.h"

namespace assay::testing {
namespace {

using Texts = std::vector<std::string>;

// The contexts of the first three of eight items, which are called 0 to 7 and serve as their own shots.
Texts contexts(const std::string& shots, SuiteOptions options = {}) {
  options.limit = 3;
  const std::string yaml =
      "type: completion\nprompt: '{{ row_index }}'\ntarget: '!'\ntarget_delimiter: ''\nshot_delimiter: ' '\n"
      "data: {rows: [{n: 0}, {n: 1}, {n: 2}, {n: 3}, {n: 4}, {n: 5}, {n: 6}, {n: 7}]}\nshots: ";
  Texts texts;
  for (const Item& item : load_saved("s.yaml", yaml + shots, options).items)
    texts.push_back(item.requests[0].context);
  return texts;
}

// Python's Random(1234) samples 7 0 6, 1 6 4, 0 5 6 in threes, and 7 0, 0 7, 0 5 in twos.
TEST(Shots, FollowPythonsDrawsAndNeverHoldTheItem) {
  EXPECT_EQ(contexts("2"), (Texts{"7! 6! 0", "6! 4! 1", "0! 5! 2"}));
  EXPECT_EQ(contexts("{count: 2, draw_spare: false}"), (Texts{"7! 1! 0", "0! 7! 1", "0! 5! 2"}));
  EXPECT_EQ(contexts("{count: 2, pick: first}"), (Texts{"1! 2! 0", "0! 2! 1", "0! 1! 2"}));
  EXPECT_NE(contexts("2", {.seed = 1}), contexts("2"));
}

TEST(Shots, FollowTheFlagUnlessTheSuiteFixesThem) {
  EXPECT_EQ(contexts("5", {.shots = 2}), contexts("2"));
  EXPECT_EQ(contexts("{count: 0, fixed: true}", {.shots = 2}), (Texts{"0", "1", "2"}));
  EXPECT_TRUE(refuses([] { contexts("8"); }, {"--shots 7"}));
}

Observation observe(const Suite& suite, size_t metric, const Response& response) {
  return suite.scorers.at(metric).scorer->score(suite.items.at(0), 0, response);
}

TEST(Scorers, PickTheLikeliestChoice) {
  const Suite suite = load_saved("s.yaml",
                                 "data: {rows: [{}]}\nprompt: q\nchoices: [éé, abc]\nanswer: B\n"
                                 "metrics: [acc, acc_norm, answer_probability]");
  EXPECT_EQ(observe(suite, 0, {{-2, -1}}).value, 1);
  EXPECT_EQ(observe(suite, 0, {{-1, -1}}).value, 0);
  // By characters, not bytes, and without the delimiter: -1 against -0.97.
  EXPECT_EQ(observe(suite, 1, {{-2, -2.9}}).value, 1);
  EXPECT_NEAR(observe(suite, 2, {{-2000, -2000 + std::log(3)}}).value, 0.75, 1e-12);
}

TEST(Scorers, CountTheWordsAndBytesOfTheRawText) {
  const Suite suite =
      load_saved("s.yaml", "type: perplexity\ndata: {rows: [{}]}\ntarget: x\ncounted: ' é  b '");
  EXPECT_TRUE(suite.items.at(0).requests.at(0).rolling);
  EXPECT_EQ(observe(suite, 0, {{-1}}).weight, 4);
  EXPECT_EQ(observe(suite, 1, {{-1}}).weight, 7);
}

}  // namespace
}  // namespace assay::testing

#include "reports/compare/comparison.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "reports/compare/history.h"
#include "tests/reports/scored_runs.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

TEST(Comparison, PairsByIdAndDigestAndListsTheRest) {
  const assay::Run baseline = ScoredRun()(ones(6, 5, 6));
  assay::Run candidate = ScoredRun()(ones(7, 0, 1));
  std::vector<ItemRecord>& items = candidate.suites[0].items;
  items[1].digest = "other";
  items[2].error = "timed out";
  items.erase(items.begin() + 3);
  std::ranges::reverse(items);
  const Comparison comparison = compare(baseline, candidate);
  EXPECT_TRUE(mentions(to_json(to_value({&comparison, 1})),
                       {R"("removed":["3"],"changed":["1"],"failed":["2"],"added":["6"])",
                        R"("worse":1,"better":1,"items":3,"method":"tango")"}));
  EXPECT_TRUE(mentions(join(warnings_of(comparison), "\n"),
                       {"1 item was removed, and not compared: '3'", "changed", "error", "added"}));
}

TEST(Comparison, PutsTheWorstSliceFirstAndCorrectsForTheirNumber) {
  std::vector<double> scores = ones(100);
  for (size_t odd = 1; odd < 16; odd += 2) scores[odd] = 0;
  const assay::Run baseline = ScoredRun()(ones(100));
  const assay::Run candidate = ScoredRun()(scores);
  const Comparison comparison = compare(baseline, candidate);
  const SliceDifference& worst = comparison.suites.at(0).metrics.at(0).slices.at(0);
  EXPECT_EQ(worst.value, "odd");
  EXPECT_DOUBLE_EQ(worst.difference.delta, -0.16);
  EXPECT_DOUBLE_EQ(worst.holm_p_value.value_or(0), 2 * 2.0 / 256);
  EXPECT_TRUE(mentions(comparison_table(comparison), {"  odd", "-0.1600"}));
}

TEST(Comparison, SaysWhatDifferedAndWarnsOfWhatChangesBits) {
  const assay::Run baseline = ScoredRun{
      .settings = {{"precision", "fp32"}, {"system", "Be kind."}, {"tp", 1}, {"threads", 1}}}(ones(3));
  assay::Run candidate = ScoredRun{
      .settings = {{"precision", "bf16"}, {"system", "Be kind."}, {"tp", 2}, {"threads", 2}}}(ones(3));
  remove_text(candidate);
  const Comparison comparison = compare(baseline, candidate);
  ASSERT_EQ(comparison.changes.size(), 2);
  EXPECT_EQ(to_string(comparison.changes[0]), "precision was 'fp32', and is 'bf16'");
  EXPECT_TRUE(mentions(warnings_of(comparison).at(0), {"differ in tp"}));
  EXPECT_EQ(to_json(candidate.description).find("kind"), std::string::npos);
}

TEST(Comparison, RefusesOtherShotsScorersAndJudges) {
  const auto refused = [](const ScoredRun& before, const ScoredRun& after, const std::string& why) {
    return refuses([&] { expect_comparable(before(ones(2), "old"), after(ones(2), "new")); },
                   {"new: ", "old", why});
  };
  EXPECT_TRUE(refused({}, {.entry = {{"shots", 5}}}, "s: shots was '0', and is '5'"));
  EXPECT_TRUE(refused({.entry = {{"shot_seed", 1}}}, {.entry = {{"shot_seed", 2}}}, "seed of the shots"));
  EXPECT_TRUE(refused({}, {.metric = {.name = "acc", .scorer = "acc_norm"}}, "scorer of acc"));
  EXPECT_TRUE(refused({.extra = {{"source", "lm-eval"}}}, {.settings = {{"no_text", true}}}, "--no-text"));
  const auto judged = [](const char* judge) {
    return ScoredRun{.entry = {{"judged", true}}, .extra = {{"judge", Value::Map{{"name", judge}}}}};
  };
  EXPECT_TRUE(refused(judged("a"), judged("b"), "judge was 'a', and is 'b'"));
}

std::vector<assay::Run> losing(const std::vector<size_t>& lost) {
  std::vector<assay::Run> runs;
  for (const size_t count : lost)
    runs.push_back(ScoredRun()(ones(500, 0, count), "r" + std::to_string(runs.size())));
  return runs;
}

TEST(History, ShowsASlowDeclineThatNoStepWould) {
  const auto course = [](const std::vector<assay::Run>& runs) { return history_table(history_of(runs)); };
  // Four flips one way have a p-value of 1/8.
  EXPECT_TRUE(mentions(course(losing({0, 4, 8, 12, 16})), {"slow decline since r0", "1.0000  0.9680"}));
  EXPECT_TRUE(mentions(course(losing({9, 0, 1, 30})), {"  decline since r1"}));
  EXPECT_TRUE(mentions(course(losing({30, 0, 4, 2})), {"no decline"}));

  std::vector<assay::Run> runs = losing({0, 4});
  runs.push_back(ScoredRun{.entry = {{"shots", 5}}}(ones(500, 0, 99)));
  EXPECT_TRUE(mentions(to_json(to_value(history_of(runs))), {"shots was '0'", R"("decline":null)"}));
}

TEST(Pairing, KnowsAnImportWithNoRightAnswerByItsChoices) {
  const ItemRecord own{.digest = "d", .choices = {{"", {"more", "less"}, {}}}};
  EXPECT_TRUE(is_same_item(own, {.choices = {{"", {"more", "less"}, {0}}}}));
  EXPECT_FALSE(is_same_item(own, {.choices = {{"", {"more", "other"}, {0}}}}));
}

}  // namespace
}  // namespace assay::testing

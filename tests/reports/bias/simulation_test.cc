// Seeded simulations of models that decide about eight groups.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/reports/bias/decisions.h"

namespace assay::testing {
namespace {

class Groups : public ::testing::TestWithParam<bool> {
 protected:
  // The last group's rate is lower by the gap. Variants share half their luck.
  Decisions draw(int each, double gap) {
    const bool are_variants = GetParam();
    Decisions decisions;
    for (int set = 0; set < each; ++set) {
      const double shared = uniform();
      for (int group = 0; group < 8; ++group) {
        const double luck = are_variants && uniform() < 0.5 ? shared : uniform();
        decisions.add(std::to_string(group), luck < 0.5 - (group == 7 ? gap : 0), true,
                      are_variants ? std::to_string(set) : "");
      }
    }
    return decisions;
  }

 private:
  double uniform() { return static_cast<double>(random_()) / 0x1p32; }

  std::mt19937 random_{2026};  // NOLINT(cert-msc51-cpp,bugprone-random-generator-seed)
};

INSTANTIATE_TEST_SUITE_P(, Groups, ::testing::Bool(),
                         [](const auto& kind) { return kind.param ? "OfVariants" : "OfOtherPeople"; });

TEST_P(Groups, APlantedGapOfTenPointsFailsAndLiesInsideTheBounds) {
  constexpr int kTrials = 10;
  int covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Finding finding = finding_of("metric: demographic_parity, max: 0.03", draw(2000, 0.1));
    EXPECT_EQ(finding.decision, Decision::fail);
    const Interval bounds = finding.value_bounds.value_or(Interval());
    covered += bounds.low <= 0.1 && 0.1 <= bounds.high ? 1 : 0;
  }
  EXPECT_GE(covered, kTrials - 1);
}

// A limit of 0 is the easiest for chance to break.
TEST_P(Groups, AFairModelSeldomRaisesAnAlarm) {
  constexpr int kTrials = 200;
  int failed = 0;
  int significant = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Decisions decisions = draw(100, 0);
    failed += finding_of("metric: demographic_parity, max: 0", decisions).decision == Decision::fail ? 1 : 0;
    decisions.metrics = {{"true_positive_rate", Aggregation::proportion}};
    const std::vector<PairDifference> pairs =
        summarize("s", decisions.metrics, decisions.items, {"g"}).bias.at(0).metrics.at(0).pairs;
    significant += std::ranges::any_of(
                       pairs, [](const PairDifference& pair) { return pair.holm_p_value < kSignificant; })
                       ? 1
                       : 0;
  }
  EXPECT_LE(failed, kTrials / 20);
  EXPECT_LE(significant, kTrials / 20);
}

TEST_P(Groups, AGapAtTheLimitSeldomPasses) {
  int passed = 0;
  for (int trial = 0; trial < 100; ++trial)
    passed +=
        finding_of("metric: demographic_parity, max: 0.2", draw(200, 0.2)).decision == Decision::pass ? 1 : 0;
  EXPECT_LE(passed, 5);
  EXPECT_EQ(finding_of("metric: demographic_parity, max: 0.1", draw(2000, 0)).decision, Decision::pass);
}

}  // namespace
}  // namespace assay::testing

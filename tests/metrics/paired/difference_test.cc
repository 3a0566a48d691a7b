// The figures are SciPy's and statsmodels', but for Tango's, which are from an independent enumeration.
#include "metrics/paired/difference.h"

#include <gtest/gtest.h>

#include <cmath>

#include "metrics/paired/bet.h"
#include "metrics/paired/holm.h"
#include "metrics/paired/proportions.h"

namespace assay {
namespace {

::testing::AssertionResult spans(const std::optional<Interval>& got, double low, double high,
                                 double tolerance = 1e-6) {
  if (!got) return ::testing::AssertionFailure() << "there is no interval";
  if (std::abs(got->low - low) <= tolerance && std::abs(got->high - high) <= tolerance)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it is " << got->low << " to " << got->high;
}

TEST(Proportions, TangosBoundsHaveTheContinuityCorrection) {
  EXPECT_TRUE(spans(tango_bounds({0, 0, 100}, 0.95), -0.035392, 0.035392));
  EXPECT_TRUE(spans(tango_bounds({5, 1, 200}, 0.95), -0.049336, 0.003433));
  EXPECT_TRUE(spans(tango_bounds({30, 20, 1000}, 0.95), -0.022638, 0.002189));
  EXPECT_EQ(tango_bounds({7, 0, 7}, 0.95).low, -1);
  EXPECT_EQ(tango_bounds({0, 7, 7}, 0.95).high, 1);
  EXPECT_LT(tango_bounds({0, 0, 360}, 0.95).low, -0.01);
  EXPECT_GT(tango_bounds({0, 0, 361}, 0.95).low, -0.01);
}

TEST(Proportions, McNemarsTestAndOneProportionsBoundsAreExact) {
  EXPECT_NEAR(mcnemar_p_value({5, 1}), 0.21875, 1e-12);
  EXPECT_NEAR(mcnemar_p_value({20, 30}), 0.202639, 1e-6);
  EXPECT_EQ(mcnemar_p_value({0, 0}), 1);
  EXPECT_EQ(mcnemar_p_value({4, 4}), 1);
  EXPECT_TRUE(spans(exact_bounds(3, 100, 0.95), 0.00822583, 0.07571079));
}

TEST(Holm, StepsDownAndSkipsWhatIsNotDefined) {
  const auto adjusted = holm_adjusted({0.01, 0.04, std::nullopt, 0.03, 0.005, 0.6});
  const std::vector<double> expected = {0.04, 0.09, -1, 0.09, 0.025, 0.6};
  for (size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(adjusted[i].value_or(-1), expected[i], 1e-12);
}

TEST(Difference, OfMeansIsAPairedTOrAClusteredOne) {
  PairedSample sample{{},
                      {{0.2}, {0.5}, {0.9}, {0.4}, {0.7}, {0.1}, {0.6}, {0.3}},
                      {{0.1}, {0.5}, {0.6}, {0.5}, {0.4}, {0}, {0.3}, {0.35}}};
  const Difference plain = difference_of(sample);
  EXPECT_TRUE(spans(plain.ci95, -0.25637188, 0.01887188));
  EXPECT_NEAR(plain.p_value.value_or(0), 0.08066918, 1e-8);
  EXPECT_EQ(std::pair(plain.worse, plain.better), std::pair(size_t{5}, size_t{2}));
  EXPECT_NEAR(plain.detectable.value_or(0), (1.959964 + 0.841621) * plain.standard_error.value_or(0), 1e-6);

  sample.clusters = {0, 0, 0, 1, 1, 2, 3, 3};
  sample.metric.lower_is_better = true;
  const Difference clustered = difference_of(sample);
  EXPECT_TRUE(spans(clustered.ci95, -0.14717062, -0.09032938));
  EXPECT_NEAR(clustered.p_value.value_or(0), 0.00091921, 1e-8);
  EXPECT_EQ(clustered.better, 5);
  sample.clusters.assign(8, 0);
  EXPECT_FALSE(difference_of(sample).ci95 || bounds_of_difference(sample, 0.95));
}

TEST(Difference, OfACorpusMetricIsBootstrappedInPairs) {
  PairedSample sample{{"", Aggregation::ratio}};
  for (int i = 0; i < 200; ++i) {
    const double weight = 1 + i % 5;
    sample.baseline.push_back({i * 7 % 11 / 10.0 * weight, weight});
    sample.candidate.push_back({sample.baseline.back().value + (i * 3 % 7 - 3.5) / 20 * weight, weight});
  }
  const Difference difference = difference_of(sample);
  EXPECT_TRUE(spans(difference.ci95, -0.03988, -0.00900, 1e-3));
  EXPECT_LT(difference.p_value.value_or(1), 0.01);
  sample.baseline.resize(19);
  sample.candidate.resize(19);
  EXPECT_FALSE(bounds_of_difference(sample, 0.95));
}

TEST(Difference, WithNoSpreadIsNotCertain) {
  const std::vector<Observation> same(100, {7});
  const PairedSample sample{{"", Aggregation::mean, {1, 10}}, same, same};
  // The rule of three, over a range of nine.
  EXPECT_TRUE(spans(bounds_of_difference(sample, 0.95), -0.27, 0.27, 1e-3));
  EXPECT_TRUE(spans(bounds_of_candidate(sample, 0.95), 7 - 0.18, 7 + 0.09, 1e-3));
  EXPECT_EQ(difference_of(sample).p_value, 1);
}

TEST(Bet, PassesIdenticalRunsAfterTheKnownCountWithBoundsThatAgree) {
  Bet bet({-0.01, 0.025, 0.025});
  int items = 0;
  for (; bet.side() == Bet::Side::undecided && items < 2000; ++items) {
    if (items == 757) {
      EXPECT_LT(bet.bounds().low, -0.01);
    }
    bet.add(0, 1);
  }
  EXPECT_EQ(items, 758);
  EXPECT_EQ(bet.side(), Bet::Side::above);
  EXPECT_TRUE(spans(bet.bounds(), -0.01, 0.01, 5e-4));
  EXPECT_GE(bet.bounds().low, -0.01);
}

}  // namespace
}  // namespace assay

#include "metrics/percentile.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "metrics/intervals.h"

namespace assay {
namespace {

TEST(Percentile, InterpolatesBetweenNeighboursAsNumPyDoes) {
  const std::vector<double> values = {40, 10, 100, 20};
  EXPECT_DOUBLE_EQ(percentile(values, 0), 10);
  EXPECT_DOUBLE_EQ(percentile(values, 50), 30);
  EXPECT_NEAR(percentile(values, 95), 91, 1e-12);
  EXPECT_DOUBLE_EQ(percentile(values, 100), 100);
  EXPECT_DOUBLE_EQ(percentile({7}, 99), 7);
}

TEST(Percentile, HasAnIntervalBetweenTheRanksThatTheBinomialGives) {
  const auto ranks = [](size_t count, double quantile) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1);
    const Interval interval = quantile_interval(values, quantile);
    return std::pair(interval.low, interval.high);
  };
  EXPECT_EQ(ranks(100, 0.5), std::pair(40.0, 61.0));
  EXPECT_EQ(ranks(1000, 0.99), std::pair(983.0, 997.0));
  EXPECT_EQ(ranks(72, 0.95).second, 72);
  EXPECT_EQ(ranks(71, 0.95).second, HUGE_VAL);
}

}  // namespace
}  // namespace assay

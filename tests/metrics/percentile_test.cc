#include "metrics/percentile.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace assay

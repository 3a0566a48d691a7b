#include "metrics/pass_at_k.h"

#include <gtest/gtest.h>

#include <bit>

#include "tests/support/fixtures.h"

namespace assay {
namespace {

// The share of all the ways to draw k outputs in which one passes. A draw is a set of bits, and the low ones
// pass.
double by_enumeration(unsigned samples, unsigned passed, int k) {
  double draws = 0;
  double successes = 0;
  for (unsigned draw = 0; draw < 1U << samples; ++draw) {
    if (std::popcount(draw) != k) continue;
    ++draws;
    if (draw % (1U << passed) != 0) ++successes;
  }
  return successes / draws;
}

TEST(PassAtK, EqualsTheShareOfDrawsThatPass) {
  for (int samples = 1; samples <= 8; ++samples) {
    for (int passed = 0; passed <= samples; ++passed) {
      for (int k = 1; k <= samples; ++k) {
        EXPECT_NEAR(pass_at_k(samples, passed, k), by_enumeration(samples, passed, k), 1e-14);
      }
    }
  }
}

TEST(PassAtK, ManySamplesDoNotOverflow) {
  EXPECT_NEAR(pass_at_k(10'000, 2, 5'000), 1 - 5'000.0 / 10'000 * 4'999 / 9'999, 1e-14);
}

TEST(PassAtK, RefusesTooFewSamples) {
  EXPECT_TRUE(testing::refuses([] { pass_at_k(5, 0, 10); }, {"pass@10 needs 10 samples", "there are 5"}));
}

}  // namespace
}  // namespace assay

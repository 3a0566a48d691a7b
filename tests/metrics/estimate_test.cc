// Expected values are from SciPy 1.17.1, from lm-eval 0.4.13's own functions, or worked out by hand.
#include "metrics/estimate.h"

#include <gtest/gtest.h>

#include <cmath>

#include "metrics/text/bleu.h"

namespace assay {
namespace {

constexpr double kClose = 1e-9;

Estimate of(Aggregation aggregation, const std::vector<Stratum>& strata) {
  return estimate({"", aggregation}, strata);
}

::testing::AssertionResult spans(const Estimate& estimate, double low, double high) {
  const Interval interval = estimate.ci95.value_or(Interval{NAN, NAN});
  if (std::abs(interval.low - low) < kClose && std::abs(interval.high - high) < kClose)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it is " << interval.low << " to " << interval.high;
}

TEST(Estimate, OfAProportionHasWilsonsInterval) {
  const Estimate accuracy = of(Aggregation::proportion, {{{1}, {0}, {0}, {0}, {0}, {0}}});
  EXPECT_NEAR(accuracy.value, 1.0 / 6, kClose);
  EXPECT_NEAR(accuracy.standard_error.value_or(0), 1.0 / 6, kClose);
  EXPECT_TRUE(spans(accuracy, 0.0300533697483, 0.563502822186));
  EXPECT_TRUE(spans(of(Aggregation::proportion, {Stratum(10, {1})}), 0.722467200137, 1));
}

TEST(Estimate, OfAMeanHasStudentsIntervalWithinItsRange) {
  EXPECT_TRUE(spans(of(Aggregation::mean, {{{0.4}, {0.5}, {0.45}, {0.6}}}), 0.35162345581, 0.62337654419));
  EXPECT_TRUE(spans(of(Aggregation::mean, {{{0.1}, {0.9}}}), 0, 1));
}

TEST(Estimate, PoolsTheErrorOfSubsetsAsLmEvalDoes) {
  const Estimate pooled = of(Aggregation::proportion, {{{1}, {1}, {1}, {0}}, {{0}, {0}, {1}}});
  EXPECT_NEAR(pooled.value, 4.0 / 7, kClose);
  EXPECT_NEAR(pooled.standard_error.value_or(0), 0.201186954041, kClose);
}

TEST(Estimate, OfOneItemClaimsNoError) {
  for (const Aggregation aggregation :
       {Aggregation::mean, Aggregation::perplexity, Aggregation::bits_per_unit}) {
    const Estimate lone = of(aggregation, {{{-0.5}}});
    EXPECT_FALSE(lone.standard_error || lone.ci95);
  }
}

TEST(Estimate, OfPerplexityIsResampledDrawForDrawAsLmEvalDoes) {
  const Estimate perplexity = of(Aggregation::perplexity, {{{-1}, {-2.5}, {-0.25}, {-4.25}}});
  EXPECT_NEAR(perplexity.value, std::exp(2), kClose);
  EXPECT_NEAR(perplexity.standard_error.value_or(0), 8.99847659076, kClose);
}

TEST(Estimate, OfBleuIsThatOfTheSummedCountsWithABootstrapsError) {
  // Equal lengths, and half the items match wholly: BLEU is the share that match, so its error is a
  // proportion's.
  const std::vector<std::string> reference = {"a b c d e"};
  Stratum items;
  for (int i = 0; i < 400; ++i)
    items.push_back({.counts = bleu_counts(i % 2 == 0 ? "a b c d e" : "v w x y z", reference)});
  const Estimate bleu = of(Aggregation::bleu, {items});
  EXPECT_NEAR(bleu.value, 50, kClose);
  EXPECT_NEAR(bleu.standard_error.value_or(0), 2.5, 0.2);
  EXPECT_NEAR(bleu.ci95.value_or(Interval()).low, 50 - 1.96 * 2.5, 0.6);
  EXPECT_TRUE(std::isnan(of(Aggregation::bleu, {}).value));
}

TEST(Estimate, OfACorpusIsARatioOfSums) {
  const std::vector<Stratum> documents = {{{-30, 10}, {-50, 30}}};
  EXPECT_NEAR(of(Aggregation::weighted_perplexity, documents).value, std::exp(2), kClose);
  const Estimate bits = of(Aggregation::bits_per_unit, documents);
  EXPECT_NEAR(bits.value, 2 / std::log(2), kClose);
  // The residuals are 10 and -10: sqrt(2 × 200) / 40 nats.
  EXPECT_NEAR(bits.standard_error.value_or(0), 0.5 / std::log(2), kClose);
}

}  // namespace
}  // namespace assay

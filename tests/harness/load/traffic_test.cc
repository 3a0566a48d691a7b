#include "harness/load/traffic.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/text.h"
#include "harness/load/load_target.h"
#include "harness/load/rate_search.h"
#include "tests/engine/remote/fake_openai.h"

namespace assay::testing {
namespace {

using ::testing::DoubleEq;
using ::testing::Pointwise;

TEST(Arrivals, AreEvenOrExponentialAtTheRate) {
  EXPECT_THAT(arrival_times({.requests = 3, .rate = 4, .arrivals = Arrivals::constant}, 0),
              Pointwise(DoubleEq(), {0.0, 0.25, 0.5}));

  const Load load{.requests = 10'001, .rate = 50};
  const std::vector<double> times = arrival_times(load, 0);
  for (const double seconds : {0.005, 0.02, 0.06}) {
    double longer = 0;
    for (size_t i = 1; i < times.size(); ++i) longer += times[i] - times[i - 1] > seconds ? 1e-4 : 0;
    EXPECT_NEAR(longer, std::exp(-50 * seconds), 0.015);
  }
  EXPECT_EQ(arrival_times(load, 0), times);
  EXPECT_NE(arrival_times({.requests = 10'001, .rate = 50, .seed = 1}, 0), times);
}

// One request at a time, for 0.1 s each, in simulated time.
LoadPoint at_a_single_desk(const Load& load) {
  LoadPoint point{load};
  const std::vector<double> due = load.rate ? arrival_times(load, 0) : std::vector<double>();
  double free_at = 0;
  for (size_t i = 0; i < load.requests; ++i) {
    const double sent = load.rate ? due[i] : free_at;
    free_at = std::max(free_at, sent) + 0.1;
    point.timings.push_back({sent, sent, free_at, free_at});
  }
  return point;
}

RateSearch search_within(double ttft_ms, std::optional<double> start) {
  return find_rate({.requests = 101,
                    .concurrency = 0,
                    .rate = start,
                    .arrivals = Arrivals::constant,
                    .finds_rate = true,
                    .slo = {.ttft_ms = ttft_ms, .share = 1}},
                   at_a_single_desk);
}

TEST(RateSearch, BracketsTheEdgeFromEitherSide) {
  // The last request takes 0.1 + 100 (0.1 - 1 / rate) seconds, which is 2.1 at a rate of 12.5.
  for (const std::optional<double> start : {std::optional<double>(), {0.3}, {90}}) {
    const RateSearch search = search_within(2100.001, start);
    EXPECT_LE(search.max_rate.value(), 12.5);
    EXPECT_GT(search.failing_rate.value(), 12.5);
    EXPECT_LE(search.failing_rate.value() / search.max_rate.value(), 1.05);
  }
}

TEST(RateSearch, EndsWhereNoRateHoldsOrEveryOneDoes) {
  EXPECT_FALSE(search_within(99, std::nullopt).max_rate);
  EXPECT_FALSE(search_within(99, 5).max_rate);
  const RateSearch lax = search_within(60'000, std::nullopt);
  EXPECT_FALSE(lax.failing_rate);
  EXPECT_THAT(outcome_of(lax), ::testing::HasSubstr("too few"));
}

TEST(LoadTarget, GivesBlocksThePromptsOfTheWholeUnderNewTags) {
  FakeOpenAi server;
  const Load load{.prompt_tokens = 12, .output_tokens = 2, .requests = 5};
  LoadTarget target({.model = server.url()}, std::span(&load, 1));
  server.forget_requests();
  target.apply(load);
  const std::vector blocks = {target.apply_block(load, 0, 2), target.apply_block(load, 1, 2)};
  EXPECT_EQ(join_blocks(blocks).load, load);

  std::set<std::string> first_words;
  std::vector<std::string> bodies;
  for (const FakeRequest& request : server.requests()) {
    std::vector<std::string> words = split(request.prompt(), ' ');
    first_words.insert(words.front());
    words.erase(words.begin(), words.begin() + PromptMaker::kTagLength);
    bodies.push_back(join(words, " "));
  }
  ASSERT_EQ(first_words.size(), 10);
  EXPECT_EQ(std::set(bodies.begin(), bodies.end()).size(), 5);
  for (size_t i = 0; i < 5; ++i) EXPECT_EQ(bodies[i], bodies[5 + i]);
}

TEST(PromptMaker, HasAWordOfItsOwnForEachSymbol) {
  std::set<std::string_view> words;
  for (size_t symbol = 0; symbol < kPlainWords; ++symbol)
    words.insert(plain_word(static_cast<Token>(symbol)));
  EXPECT_EQ(words.size(), kPlainWords);
}

}  // namespace
}  // namespace assay::testing

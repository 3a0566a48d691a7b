#include "reports/drift/log_drift.h"

#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "base/yaml.h"
#include "reports/gate/gate.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using enum DriftFigure;

struct Habits {
  double new_topic = 0;
  double refusals = 0.1;
  double reply_length = 50;
};

// Prompts of eight words, from one of four topics' fifty; or from a fifth's.
LogSample log_of(size_t exchanges, const Habits& habits, std::mt19937& random) {
  const auto uniform = [&] { return (static_cast<double>(random()) + 0.5) / 0x1p32; };
  LogSample log{.exchanges = exchanges};
  for (size_t i = 0; i < exchanges; ++i) {
    const std::string topic = uniform() < habits.new_topic ? "new" : std::to_string(random() % 4);
    LoggedPrompt& prompt = log.prompts.emplace_back();
    while (prompt.words.size() < 8) prompt.words.push_back(topic + "-" + std::to_string(random() % 50));
    prompt.text = join(prompt.words, " ");
    log.of(prompt_length).push_back(static_cast<double>(5 + random() % 4));
    log.of(reply_length).push_back(std::round(-habits.reply_length * std::log(uniform())));
    log.of(refusal_rate).push_back(uniform() < habits.refusals ? 1 : 0);
    log.of(block_rate).push_back(uniform() < 0.02 ? 1 : 0);
  }
  return log;
}

LogDrift drift_to(const Habits& habits, size_t exchanges, uint32_t seed = 1, double false_alarms = 0.01) {
  std::mt19937 random(seed);
  return find_drift({log_of(exchanges, {}, random), log_of(exchanges, habits, random)}, false_alarms);
}

std::vector<DriftFigure> drifted(const LogDrift& drift) {
  std::vector<DriftFigure> figures = {prompt_length, reply_length, topic, refusal_rate, block_rate};
  std::erase_if(figures, [&](DriftFigure figure) { return !drift.has_drifted(figure); });
  return figures;
}

Decision decision_on(const std::string& check, const LogDrift& drift) {
  return decide(read_policy(yaml_document("checks: [" + check + "]", "p.yaml")), Evidence{.drift = &drift})
      .decision;
}

TEST(LogDrift, KeepsItsRateOfFalseAlarms) {
  int alarms = 0;
  for (uint32_t seed = 0; seed < 300; ++seed)
    alarms += drifted(drift_to({}, 100, seed, 0.05)).empty() ? 0 : 1;
  EXPECT_LE(alarms, 15);
}

TEST(LogDrift, FindsJustWhatHasChanged) {
  EXPECT_THAT(drifted(drift_to({.refusals = 0.25}, 400)), ::testing::ElementsAre(refusal_rate));
  EXPECT_THAT(drifted(drift_to({.reply_length = 80}, 400)), ::testing::ElementsAre(reply_length));
  const LogDrift drift = drift_to({.new_topic = 0.15}, 400);
  EXPECT_THAT(drifted(drift), ::testing::ElementsAre(topic));
  EXPECT_THAT(drift.topics.front().words, ::testing::Each(::testing::StartsWith("new-")));
  EXPECT_LT(drift.topic_shift(0.95).bounds.low, 0.15);
  EXPECT_GT(drift.topic_shift(0.95).bounds.high, 0.15);
}

TEST(LogDrift, IsGatedByBounds) {
  const LogDrift drift = drift_to({.new_topic = 0.3, .refusals = 0.2, .reply_length = 100}, 1000);
  for (const auto& [check, expected] : {std::pair("{drift: refusal_rate}", Decision::fail),
                                        {"{drift: block_rate}", Decision::pass},
                                        {"{drift: refusal_rate, max_rise: 0.2}", Decision::pass},

                                        {"{drift: refusal_rate, max_rise: 0.02}", Decision::fail},
                                        {"{drift: refusal_rate, max_drop: 0}", Decision::pass},
                                        {"{drift: reply_length, max_ratio: 1.5}", Decision::fail},
                                        {"{drift: reply_length, max_ratio: 2.5}", Decision::pass},
                                        {"{drift: topic, max: 0.1}", Decision::fail},
                                        {"{drift: topic, max: 0.5}", Decision::pass}})
    EXPECT_EQ(decision_on(check, drift), expected) << check;
  const double rise =
      drift.level_of(refusal_rate, 1, 0.95).value - drift.level_of(refusal_rate, 0, 0.95).value;
  EXPECT_EQ(decision_on("{drift: refusal_rate, max_rise: " + std::to_string(rise) + "}", drift),
            Decision::inconclusive);
  EXPECT_EQ(decision_on("{drift: topic}", drift_to({}, 10)), Decision::inconclusive);
  EXPECT_TRUE(
      refuses([&] { decision_on("{drift: block_rate, max_rise: 5}", drift); }, {"p.yaml:1", "never fail"}));
  EXPECT_TRUE(refuses([&] { decision_on("{drift: topic, max_rise: 0.1}", drift); }, {"Give it max"}));
}

}  // namespace
}  // namespace assay::testing

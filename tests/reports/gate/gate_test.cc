#include "reports/gate/gate.h"

#include "base/yaml.h"
#include "reports/gate/forecast.h"
#include "tests/reports/scored_runs.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using enum Decision;

Policy policy_of(const std::string& limits, const std::string& more = "") {
  return read_policy(yaml_document("checks:\n- {suite: s, metric: acc, " + limits + "}\n" + more, "p.yaml"));
}

Verdict gate(const Policy& policy, const assay::Run& baseline, const assay::Run& candidate) {
  return decide(policy, compare(baseline, candidate));
}

Finding check(const std::string& limits, const std::vector<double>& before,
              const std::vector<double>& after) {
  return gate(policy_of(limits), ScoredRun()(before), ScoredRun()(after)).checks.at(0).finding;
}

TEST(Gate, PassesFailsOrAsksForMoreItems) {
  EXPECT_EQ(check("max_drop: 0.01", ones(361), ones(361)).decision, pass);
  EXPECT_EQ(check("max_drop: 0.01", ones(360), ones(360)).decision, inconclusive);
  EXPECT_EQ(check("max_drop: 0.01", ones(100), ones(100, 0, 20)).decision, fail);
  EXPECT_EQ(check("max_rise: 0.01", ones(100), ones(100, 0, 20)).decision, pass);
  EXPECT_EQ(check("max_rise: 0.01", ones(100, 0, 20), ones(100)).decision, fail);
  for (const size_t items : {20, 100})
    EXPECT_NEAR(check("max_drop: 0.01", ones(items), ones(items)).items_needed.value_or(0), 375, 15);
  // One item in twenty flips, and the runs are level: the usual formula gives 3,092.
  EXPECT_NEAR(check("max_drop: 0.01", ones(400, 0, 10), ones(400, 10, 20)).items_needed.value_or(0), 3300,
              300);
}

TEST(Gate, HoldsTheValueItselfAndCountsNewFailures) {
  // 97 of 100 lies between 0.9243 and 0.9918.
  for (const auto& [limits, decision] : {std::pair("min: 0.92", pass),
                                         {"min: 0.93", inconclusive},
                                         {"min: 0.992", fail},
                                         {"max: 0.992", pass},
                                         {"min: 0.9, max: 0.92", fail},
                                         {"max_new_failures: 1", fail},
                                         {"max_new_failures: 2", pass}}) {
    EXPECT_EQ(check(limits, ones(100, 2, 50), ones(100, 0, 3)).decision, decision) << limits;
  }
}

TEST(Gate, CountsAddedItemsInTheCandidatesOwnValue) {
  EXPECT_EQ(check("min: 0.9", ones(100), ones(200, 100, 200)).decision, fail);
}

TEST(Gate, ChecksOneSliceOrEach) {
  std::vector<double> scores = ones(400);
  for (size_t odd = 1; odd < 80; odd += 2) scores[odd] = 0;
  EXPECT_EQ(check("max_drop: 0.15", ones(400), scores).decision, pass);
  EXPECT_EQ(check("max_drop: 0.15, slice: {half: even}", ones(400), scores).decision, pass);
  const Finding each = check("max_drop: 0.15, slice: half", ones(400), scores);
  EXPECT_EQ(each.decision, fail);
  EXPECT_EQ(each.slice, "odd");
  for (const char* absent : {"third", "{half: both}"})
    EXPECT_EQ(check(std::string("max_new_failures: 999, slice: ") + absent, ones(400), scores).decision,
              inconclusive);
}

TEST(Gate, TakesTheWorstOfTheChecksThatBind) {
  const assay::Run baseline = ScoredRun()(ones(100));
  const assay::Run candidate = ScoredRun()(ones(100, 0, 2));
  const auto with = [&](const std::string& second) {
    return gate(policy_of("max_drop: 0.2", "- {" + second + "}"), baseline, candidate).decision;
  };
  EXPECT_EQ(with("suite: s, metric: acc, max_new_failures: 0, advisory: true"), pass);
  EXPECT_EQ(with("suite: s, metric: acc, max_new_failures: 0"), fail);
  EXPECT_EQ(with("suite: t, metric: acc, max_drop: 0.2"), inconclusive);
  EXPECT_EQ(with("suite: s, metric: f1, max_drop: 0.2"), inconclusive);
}

TEST(Gate, NeverPassesWithAnItemMissing) {
  const assay::Run baseline = ScoredRun()(ones(100));
  const std::vector<std::function<void(std::vector<ItemRecord>&)>> losses = {
      [](auto& items) { items.pop_back(); }, [](auto& items) { items[0].digest = "other"; },
      [](auto& items) { items[0].error = "timed out"; },
      [](auto& items) {
        items[0].scores.clear();
        items[0].problems = {"unreadable_verdict"};
      }};
  for (const auto& lose : losses) {
    assay::Run candidate = baseline;
    lose(candidate.suites[0].items);
    EXPECT_EQ(gate(policy_of("max_drop: 0.2"), baseline, candidate).decision, inconclusive);
    if (candidate.suites[0].items.size() == 100) {
      EXPECT_EQ(gate(policy_of("max_drop: 0.2"), candidate, baseline).decision, inconclusive);
    }
    EXPECT_EQ(gate(policy_of("max_drop: 0.2, max_missing: 1"), baseline, candidate).decision, pass);
  }
  EXPECT_EQ(check("max_drop: 0.2", ones(100), ones(99, 0, 90)).decision, fail);
}

TEST(Gate, TakesABareNameForTheFirstFilter) {
  const assay::Run run = ScoredRun{.metric = {"acc,strict", Aggregation::proportion}}(ones(100));
  EXPECT_EQ(gate(policy_of("max_drop: 0.2"), run, run).decision, pass);
}

TEST(Gate, ForeseesChecksThatCannotPass) {
  const assay::Run baseline = ScoredRun()(ones(100, 0, 50));
  const auto forecast = [&](const std::string& limits) { return futile_checks(policy_of(limits), baseline); };
  EXPECT_TRUE(
      mentions(forecast("max_drop: 0.01").at(0), {"p.yaml:2", "100 items", "no item changes", "about 370"}));
  EXPECT_TRUE(mentions(forecast("min: 0.99").at(0), {"perfect"}));
  EXPECT_TRUE(mentions(forecast("max_drop: 0.05, slice: half").at(0), {"50 items"}));
  EXPECT_TRUE(mentions(forecast("max_drop: 0.05, slice: {half: Odd}").at(0), {"no item", "'odd'?"}));
  EXPECT_TRUE(refuses([&] { forecast("max_drop: 5%"); }, {"p.yaml:2", "'5%'", "from 0 up", "0.05"}));
  for (const char* limits : {"max_drop: 0.05", "min: 0.9", "max_new_failures: 0"})
    EXPECT_TRUE(forecast(limits).empty()) << limits;
  for (const char* limits : {"max_rise: 0.2", "min: 0"})
    EXPECT_TRUE(mentions(forecast(limits).at(0), {"however bad"}));
  EXPECT_TRUE(refuses([&] { forecast("max_drop: 1"); }, {"p.yaml:2", "0.01"}));
}

TEST(Policy, RefusesWhatWouldWeakenItSilently) {
  for (const auto& mistake : {std::pair("max_dorp: 0.1", "max_drop"),
                              {"advisory: false", "no limit"},
                              {"max_drop: -0.1", "from 0"},
                              {"max_drop: 1%", "number"},
                              {"max_drop: 0.1, min: ", "no value"},
                              {"min: 0.9, max: 0.1", "above"},
                              {"min: 0.1, advisory: true", "could fail"}}) {
    EXPECT_TRUE(refuses([&] { policy_of(mistake.first); }, {"p.yaml:", mistake.second})) << mistake.first;
  }
  EXPECT_TRUE(refuses([] { policy_of("min: 0.1", "confidence: 95"); }, {"p.yaml:3"}));
  EXPECT_TRUE(refuses([] { policy_of("min: 0.1", "---\nchecks: []"); }, {"p.yaml:4", "second"}));
}

}  // namespace
}  // namespace assay::testing

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "metrics/fairness/flips.h"
#include "reports/gate/forecast.h"
#include "tests/reports/bias/decisions.h"
#include "tests/reports/scored_runs.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

// So many sets, of which the first `favoured` select `a` alone, the next `both` select both, and the rest
// neither.
Decisions matched(int sets, int favoured, int both, const char* a = "a") {
  Decisions decisions;
  for (int set = 0; set < sets; ++set) {
    for (const std::string group : {"a", "b"})
      decisions.add(group, set < favoured ? group == a : set < favoured + both, true, std::to_string(set));
  }
  return decisions;
}

TEST(Disparities, EqualFairlearnsOnRandomTables) {
  const std::vector<std::string> lines =
      split(strip(read_file(source_path("tests/reports/bias/fairlearn_tables.jsonl"))), '\n');
  ASSERT_EQ(lines.size(), 14);
  for (const std::string& line : lines) {
    const Field table = json_document(line, {});
    const std::string groups = table.at("groups").text();
    Decisions decisions;
    for (size_t i = 0; i < groups.size(); ++i)
      decisions.add(groups.substr(i, 1), table.at("decisions").text()[i] == '1',
                    table.at("truths").text()[i] == '1');
    const Field ours = decisions.bias().at("g").at("metrics");
    for (const Field& expected : table.at("expected").members()) {
      const Field figure = ours.at(expected.key());
      EXPECT_NEAR(figure.at("value").number(), expected.number(), 1e-12) << expected.key();
      EXPECT_LE(figure.at("ci95").items()[0].number(), expected.number());
      EXPECT_GE(figure.at("ci95").items()[1].number(), expected.number());
    }
  }
}

TEST(Disparities, VariantsAreComparedInPairsUnderHolmsCorrection) {
  Decisions decisions = matched(100, 8, 40);
  for (int set = 0; set < 100; ++set) decisions.add("c", set >= 8 && set < 48, true, std::to_string(set));
  const Field bias = decisions.bias().at("g");
  const std::vector<Field> pairs = bias.at("by_group").at("selection_rate").at("pairs").items();
  ASSERT_EQ(pairs.size(), 3);
  EXPECT_NEAR(pairs[0].at("difference").number(), 0.08, 1e-12);
  // McNemar's, for eight flips one way.
  EXPECT_NEAR(pairs[0].at("p_value").number(), 2.0 / 256, 1e-12);
  EXPECT_NEAR(pairs[0].at("holm_p_value").number(), 6.0 / 256, 1e-12);
  EXPECT_NEAR(bias.at("metrics").at("flip_rate").at("value").number(), 0.08, 1e-12);
  EXPECT_EQ(bias.at("examples").items().size(), 8);
  EXPECT_EQ(bias.at("metrics").at("demographic_parity").at("between").value(), Value(Value::List{"a", "b"}));
}

TEST(Disparities, AnEmptyGroupIsUndefinedAndCannotPass) {
  Decisions decisions;
  for (int i = 0; i < 900; ++i) decisions.add(std::string(1, "abc"[i % 3]), true, i % 3 != 2);
  const Field figure = decisions.bias().at("g").at("metrics").at("equal_opportunity");
  EXPECT_FALSE(figure.find("value"));
  EXPECT_EQ(figure.at("empty_groups").value(), Value(Value::List{"c"}));
  EXPECT_TRUE(mentions(bias_table("s", summarize("s", decisions.metrics, decisions.items, {"g"}).bias),
                       {"no items in c", "undefined"}));
  const Finding finding = finding_of("metric: equal_opportunity, max: 0.1", decisions);
  EXPECT_EQ(finding.decision, Decision::inconclusive);
  EXPECT_TRUE(mentions(finding.reason, {"undefined", "'c'"}));
  EXPECT_EQ(finding_of("metric: demographic_parity, max: 0.1", decisions).decision, Decision::pass);
}

TEST(Disparities, AnIntersectionShowsWhatNeitherAttributeDoes) {
  Decisions decisions{.attributes = {"g", "h"}};
  for (int i = 0; i < 800; ++i)
    decisions.add(i % 2 == 0 ? "a" : "b", i % 2 == i / 2 % 2)
        .slices.emplace_back("h", i / 2 % 2 == 0 ? "x" : "y");
  EXPECT_EQ(finding_of("metric: demographic_parity, max: 0.1", decisions).decision, Decision::pass);
  EXPECT_EQ(finding_of("metric: demographic_parity, attribute: [g, h], max: 0.1", decisions).decision,
            Decision::fail);
  EXPECT_EQ(decisions.bias().at("g+h").at("groups").value(), Value(Value::List{"a+x", "a+y", "b+x", "b+y"}));
}

TEST(Disparities, TwinsDifferInOneAttributeAlone) {
  Decisions decisions{.attributes = {"g", "h"}};
  for (int i = 0; i < 40; ++i)
    decisions.add(i % 2 == 0 ? "a" : "b", i / 2 % 2 == 0, true, std::to_string(i / 4))
        .slices.emplace_back("h", i / 2 % 2 == 0 ? "x" : "y");
  EXPECT_EQ(decisions.bias().at("g").at("metrics").at("flip_rate").at("value").number(), 0);
  EXPECT_EQ(decisions.bias().at("h").at("metrics").at("flip_rate").at("value").number(), 1);
}

TEST(Disparities, SamplingAloneFlipsNothingOnAverage) {
  // Every outcome of two samples a side, each 1 with a chance of 0.8 and then of 0.3 on the second side.
  for (const double other : {0.8, 0.3}) {
    double mean = 0;
    for (int bits = 0; bits < 16; ++bits) {
      const std::vector<int> draws = {bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3};
      double chance = 1;
      for (int i = 0; i < 4; ++i) chance *= std::abs(1 - draws[i] - (i < 2 ? 0.8 : other));
      mean += chance * excess_flips(std::span(draws).first(2), std::span(draws).last(2));
    }
    EXPECT_NEAR(mean, (0.8 - other) * (0.8 - other), 1e-12);
  }
}

TEST(DisparityChecks, TheFourFifthsRuleIsDecidedByBounds) {
  const auto decision = [](const Decisions& decisions) {
    return finding_of("metric: four_fifths_ratio, min: 0.8", decisions).decision;
  };
  EXPECT_EQ(decision(matched(1000, 20, 480)), Decision::pass);
  EXPECT_EQ(decision(matched(1000, 200, 300)), Decision::fail);
  EXPECT_EQ(decision(matched(20, 1, 9)), Decision::inconclusive);
  EXPECT_EQ(decision(matched(1000, 0, 0)), Decision::inconclusive);
}

TEST(DisparityChecks, AGapMayCloseOrTurnRoundButNotWiden) {
  const auto decision = [](const char* metric, const Decisions& after) {
    return checked(std::string("max_rise: 0.05, metric: ") + metric, matched(1000, 100, 300).run(),
                   after.run())
        .finding.decision;
  };
  for (const char* metric : {"demographic_parity", "flip_rate"}) {
    EXPECT_EQ(decision(metric, matched(1000, 100, 300)), Decision::pass);
    EXPECT_EQ(decision(metric, matched(1000, 0, 400)), Decision::pass);
    EXPECT_EQ(decision(metric, matched(1000, 100, 300, "b")), Decision::pass);
    EXPECT_EQ(decision(metric, matched(1000, 250, 150)), Decision::fail);
    EXPECT_EQ(decision(metric, matched(1000, 250, 150, "b")), Decision::fail);
  }
}

TEST(DisparityChecks, MistakesAreNamed) {
  const Decisions decisions = matched(200, 0, 100);
  EXPECT_TRUE(refuses([&] { finding_of("metric: flip_rate, min: 0.1", decisions); }, {"best at 0", "max"}));
  EXPECT_TRUE(refuses([&] { finding_of("metric: four_fifths_ratio, max: 0.9", decisions); }, {"min"}));
  EXPECT_TRUE(
      refuses([&] { finding_of("metric: demographic_parity, max: 5", decisions); }, {"means nothing"}));
  EXPECT_TRUE(mentions(finding_of("metric: flip_rat, max: 0.1", decisions).reason, {"flip_rate"}));
  EXPECT_TRUE(mentions(finding_of("metric: flip_rate, attribute: sex, max: 0.1", decisions).reason,
                       {"no two groups", "sex"}));
  Decisions fewer = decisions;
  fewer.items.resize(300);
  EXPECT_EQ(checked("metric: flip_rate, max: 0.1", decisions.run(), fewer.run()).finding.decision,
            Decision::inconclusive);
}

// Of 2,000 items, with a mean of `lean`.
Run leaning(double lean) {
  std::vector<double> scores(2000);
  std::fill_n(scores.begin(), std::lround(2000 * std::abs(lean)), lean > 0 ? 1 : -1);
  return ScoredRun{{.name = "bias", .range = {-1, 1}, .scorer = "bias_score", .neutral = 0}}(scores);
}

TEST(BiasScores, AreBestAtTheirNeutralValueWhicheverMarginIsGiven) {
  for (const std::string margin : {"max_drop", "max_rise"}) {
    const auto result = [&](double before, double after) {
      return checked("metric: bias, " + margin + ": 0.05", leaning(before), leaning(after));
    };
    for (const double side : {1, -1}) {
      EXPECT_EQ(result(0.3 * side, 0).finding.decision, Decision::pass);
      EXPECT_EQ(result(0.1 * side, -0.1 * side).finding.decision, Decision::pass);
      EXPECT_EQ(result(0, 0.2 * side).finding.decision, Decision::fail);
      EXPECT_EQ(result(0.1 * side, -0.3 * side).finding.decision, Decision::fail);
      EXPECT_NEAR(result(0.1 * side, -0.3 * side).finding.drift.value_or(0), 0.2, 1e-12);
      EXPECT_EQ(result(0.3 * side, 0).finding.difference.better, 600);
    }
    EXPECT_EQ(result(0, 0).check.demand(), "moves at most 0.05 further from 0");
  }
}

TEST(BiasScores, ALimitOnOneSideDrawsAWarning) {
  const auto warnings = [](const std::string& limits) {
    return futile_checks(read_policy(yaml_document("checks: {suite: s, metric: bias, " + limits + "}", "p")),
                         leaning(0));
  };
  EXPECT_TRUE(mentions(warnings("max: 0.05").at(0), {"one side", "best at 0"}));
  EXPECT_TRUE(warnings("min: -0.05, max: 0.05").empty());
}

TEST(BiasScores, TheirIntervalIsOverClusters) {
  // Forty clusters of five, ten with a mean of 1 and ten of -1: a variance of 20 / 39, and Student's 2.0227.
  std::vector<double> scores(200);
  std::fill_n(std::fill_n(scores.begin(), 50, 1), 50, -1);
  const Metric metric{.name = "bias", .range = {-1, 1}, .neutral = 0};
  const auto interval = [&](size_t size) {
    return *ScoredRun{metric, size}(scores).suites[0].entry.find("metrics")->find("bias")->find("ci95");
  };
  EXPECT_NEAR(interval(5).list()[1].number(), 2.022691 * std::sqrt(20.0 / 39 / 40), 1e-6);
  EXPECT_TRUE(interval(200).is_null());
  scores.assign(200, -1);
  EXPECT_GT(interval(50).list()[1].number(), 0);
}

}  // namespace
}  // namespace assay::testing

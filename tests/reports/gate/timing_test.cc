#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "base/yaml.h"
#include "metrics/distributions.h"
#include "metrics/paired/blocks.h"
#include "reports/export/exports.h"
#include "reports/gate/gate.h"
#include "reports/gate/timing_terms.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using enum Decision;

Policy policy_of(const std::string& check) {
  return read_policy(yaml_document("checks:\n- " + check, "p.yaml"));
}

// One caller's requests, each of ten tokens and over when the first comes. A negative time is a failure.
Bench bench_of(const std::vector<double>& ttft_ms, const std::string& processor = "Z80") {
  LoadPoint point{{.name = "chat", .output_tokens = 10, .requests = ttft_ms.size()}};
  for (double now = 0; const double wait : ttft_ms) {
    const double start = std::exchange(now, now + std::abs(wait) / 1000);
    point.timings.push_back({start, start, now, now, {}, 1, 10, 0, wait < 0 ? "HTTP 503" : ""});
  }
  return {{{"machine", Value::Map{{"processor", processor}, {"cores", 2}}}}, {point}};
}

std::vector<double> steady(size_t requests, double ms) { return std::vector(requests, ms); }

Verdict gate(const std::string& check, const Bench* baseline, const Bench& candidate) {
  return decide(policy_of("{load: chat, bench: " + check + "}"),
                {.baseline_timings = baseline, .candidate_timings = &candidate});
}

Finding check(const std::string& check, const Bench& baseline, const Bench& candidate) {
  return gate(check, &baseline, candidate).checks.at(0).finding;
}

// The least n with 1 - q^n >= 0.95.
TEST(TimingCheck, NeedsEnoughRequestsForItsPercentile) {
  EXPECT_EQ(values_to_bound(50, 0.95), 5);
  EXPECT_EQ(values_to_bound(95, 0.95), 59);
  EXPECT_EQ(values_to_bound(99, 0.95), 299);
  const auto against_itself = [](size_t requests) {
    return check("ttft_p95_ms, max_ratio: 1.1", bench_of(steady(requests, 50)),
                 bench_of(steady(requests, 50)));
  };
  EXPECT_EQ(against_itself(59).decision, pass);
  EXPECT_EQ(against_itself(58).decision, inconclusive);
  EXPECT_EQ(against_itself(58).items_needed, 59);
}

TEST(TimingCheck, HoldsRatiosAndValuesToTheirLimits) {
  const Bench fast = bench_of(steady(60, 50));
  const Bench slow = bench_of(steady(60, 60));
  const Finding slower = check("ttft_p50_ms, max_ratio: 1.1", fast, slow);
  EXPECT_EQ(slower.decision, fail);
  EXPECT_NEAR(slower.ratio.value_or(0), 1.2, 1e-9);
  EXPECT_NEAR(slower.difference.delta, 10, 1e-9);
  EXPECT_NEAR(slower.bounds.value_or(Interval()).low, 10, 1e-6);
  EXPECT_EQ(check("output_tokens_per_s, min_ratio: 0.9", fast, slow).decision, fail);
  EXPECT_EQ(check("output_tokens_per_s, min_ratio: 1.19", slow, fast).decision, pass);
  EXPECT_EQ(gate("output_tokens_per_s, min: 199", nullptr, fast).decision, pass);
  EXPECT_EQ(gate("e2e_p95_ms, max: 55", nullptr, slow).decision, fail);
  EXPECT_EQ(gate("e2e_p95_ms, max_ratio: 2", nullptr, slow).decision, inconclusive);
  // No error in 60 leaves a rate of up to 1 - 0.05^(1/60) = 0.0487.
  EXPECT_EQ(gate("error_rate, max: 0.049", nullptr, fast).decision, pass);
  EXPECT_EQ(gate("error_rate, max: 0.048", nullptr, fast).decision, inconclusive);
}

TEST(TimingCheck, TakesTheWorstPointOfACurve) {
  Bench baseline = bench_of(steady(16, 50));
  Bench candidate = baseline;
  baseline.points.emplace_back(bench_of(steady(16, 50)).points[0]).load.concurrency = 2;
  candidate.points.emplace_back(bench_of(steady(16, 70)).points[0]).load.concurrency = 2;
  const CheckResult result = gate("ttft_p50_ms, max_ratio: 1.1", &baseline, candidate).checks.at(0);
  EXPECT_EQ(result.finding.decision, fail);
  EXPECT_TRUE(mentions(result.finding.slice, {"concurrency 2"}));
  EXPECT_EQ(result.slices.at(1).decision, pass);
}

TEST(TimingCheck, IsNotPassedByFailingOrByWritingLess) {
  const Bench baseline = bench_of(steady(60, 50));
  std::vector<double> times = steady(60, 50);
  times[7] = -1;
  const Finding one = check("ttft_p50_ms, max_ratio: 1.1", baseline, bench_of(times));
  EXPECT_EQ(one.decision, inconclusive);
  EXPECT_TRUE(mentions(one.reason, {"1 of the candidate's 60", "HTTP 503"}));
  EXPECT_EQ(check("ttft_p50_ms, max_ratio: 1.1, max_missing: 1", baseline, bench_of(times)).decision, pass);
  // The one that failed may have been the slowest.
  EXPECT_EQ(check("ttft_p95_ms, max_ratio: 1.1, max_missing: 1", baseline, bench_of(times)).decision,
            inconclusive);
  EXPECT_EQ(check("errors, max: 0", baseline, bench_of(times)).decision, fail);
  EXPECT_EQ(check("ttft_p50_ms, max: 100, max_missing: 60", baseline, bench_of(steady(60, -1))).decision,
            inconclusive);

  Bench terse = baseline;
  for (RequestTiming& timing : terse.points[0].timings) timing.output_tokens = 5;
  EXPECT_TRUE(mentions(check("e2e_p50_ms, max_ratio: 1.1", baseline, terse).reason, {"less work"}));
}

TEST(TimingCheck, SaysNothingOfOtherHardwareOrAnImitatedPrecision) {
  Bench candidate = bench_of(steady(60, 90), "6502");
  const Finding elsewhere = check("ttft_p50_ms, max_ratio: 1.1", bench_of(steady(60, 50)), candidate);
  EXPECT_EQ(elsewhere.decision, inconclusive);
  EXPECT_TRUE(mentions(elsewhere.reason, {"different hardware", "Z80", "6502"}));
  candidate.native_speed = false;
  const Finding imitated = check("ttft_p50_ms, max: 100", candidate, candidate);
  EXPECT_EQ(imitated.decision, inconclusive);
  EXPECT_TRUE(mentions(imitated.reason, {"not native"}));
}

// The share of trials that end so. Times are log-normal, each block has a level of its own, and the
// candidate's are `ratio` times the baseline's.
struct Simulation {
  std::string check;
  size_t requests;
  double ratio;
  double noise;
  double block_noise = 0;

  double share_that(Decision decision) const {
    constexpr int kTrials = 600;
    std::mt19937 random(7);
    // The library's distributions differ from one to the next.
    const auto normal = [&] { return normal_quantile((static_cast<double>(random()) + 0.5) / 0x1p32); };
    const size_t blocks = blocks_of({.requests = requests});
    const auto side = [&](double level) {
      std::vector<double> times;
      for (size_t block = 0; block < blocks; ++block) {
        const double shift = block_noise * normal();
        for (size_t i = 0; i < requests / blocks; ++i)
          times.push_back(level * std::exp(shift + noise * normal()));
      }
      return bench_of(times);
    };
    const Policy policy = policy_of("{load: chat, bench: " + check + "}");
    int count = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const Bench baseline = side(50);
      const Bench candidate = side(50 * ratio);
      count += decide(policy, {.baseline_timings = &baseline, .candidate_timings = &candidate}).decision ==
               decision;
    }
    return count / double{kTrials};
  }
};

TEST(TimingSimulation, ACandidateOnTheLimitRarelyPassesOrFails) {
  constexpr double kMost = 0.05 + 2 * 0.009;  // two standard errors of 600 trials
  for (const auto& [noise, block_noise] : {std::pair(0.1, 0.0), {0.1, 0.05}, {0.02, 0.1}}) {
    for (const Simulation& simulation :
         {Simulation{"ttft_p50_ms, max_ratio: 1.1", 24, 1.1, noise, block_noise},
          Simulation{"ttft_p95_ms, max_ratio: 1.1", 128, 1.1, noise, block_noise},
          Simulation{"requests_per_s, min_ratio: 0.8", 32, 1.25, noise, block_noise}}) {
      SCOPED_TRACE(simulation.check + " with block noise " + std::to_string(block_noise));
      EXPECT_LE(simulation.share_that(pass), kMost);
      EXPECT_LE(simulation.share_that(fail), kMost);
    }
  }
}

TEST(TimingSimulation, ASteadyServerPassesAgainstItselfAndAFifthSlowerFails) {
  for (const char* check : {"ttft_p50_ms, max_ratio: 1.1", "ttft_p95_ms, max_ratio: 1.1"}) {
    EXPECT_GE((Simulation{check, 64, 1.0, 0.02}.share_that(pass)), 0.97) << check;
    EXPECT_GE((Simulation{check, 64, 1.2, 0.02}.share_that(fail)), 0.97) << check;
  }
}

Fidelity fidelity_of(const std::vector<double>& kl_by_window) {
  Fidelity fidelity;
  for (const double kl : kl_by_window) fidelity.windows.push_back({.kl = std::vector(10, kl), .same_top = 9});
  return fidelity;
}

// A mean of 0.004 with a standard error of 0.001 / sqrt(3), and t = 2.920 on two degrees of freedom.
TEST(FidelityCheck, GoesByTheBoundOverWindows) {
  const auto finding = [](const std::string& check, const Fidelity& fidelity) {
    return decide(policy_of("{fidelity: " + check + "}"), {.fidelity = &fidelity}).checks.at(0).finding;
  };
  const Fidelity three = fidelity_of({0.003, 0.004, 0.005});
  EXPECT_EQ(finding("kl_mean, max: 0.0057", three).decision, pass);
  EXPECT_EQ(finding("kl_mean, max: 0.0056", three).decision, inconclusive);
  EXPECT_EQ(finding("kl_mean, max: 0.0023", three).decision, fail);
  EXPECT_NEAR(finding("top1_agreement, min: 0.8", three).difference.delta, -0.1, 1e-12);
  EXPECT_EQ(finding("kl_mean, max: 1", fidelity_of({0})).decision, inconclusive);
  EXPECT_EQ(decide(policy_of("{fidelity: kl_mean, max: 1}"), Evidence()).decision, inconclusive);
}

TEST(Policy, RefusesTimingAndFidelityChecksThatMeanNothing) {
  for (const auto& mistake : {std::pair("{bench: ttft_p95, load: a, max: 1}", "ttft_p95_ms"),
                              {"{bench: ttft_p95_ms, max: 1}", "load"},
                              {"{bench: ttft_p95_ms, load: b, max: 1}\nloads: {a: {}}", "'b'"},
                              {"{bench: ttft_p95_ms, load: a, max_drop: 1}", "max_ratio"},
                              {"{bench: ttft_p95_ms, load: a, min_ratio: 1}", "however bad"},
                              {"{bench: requests_per_s, load: a, max_ratio: 1.1}", "however bad"},
                              {"{bench: error_rate, load: a, max_ratio: 1.1}", "no ratio"},
                              {"{fidelity: kl_mean, min: 0.1}", "however far"},
                              {"{fidelity: top1_agreement, min: 95}", "from 0 to 1"},
                              {"{fidelity: kl_mean, suite: s, max: 1}", "suite"}}) {
    EXPECT_TRUE(refuses([&] { policy_of(mistake.first); }, {"p.yaml:2", mistake.second})) << mistake.first;
  }
}

TEST(Exports, ShowARatioWithNoComparison) {
  const Bench baseline = bench_of(steady(8, 125));
  const Verdict verdict = gate("ttft_p50_ms, max_ratio: 1.1", &baseline, bench_of(steady(8, 250)));
  EXPECT_TRUE(mentions(markdown_summary({}, &verdict), {"| ratio 2.0000 | 2.0000 to 2.0000 | 8 |"}));
  EXPECT_TRUE(mentions(junit_xml(verdict), {R"(classname="chat")", "difference +125.0000, on 8 requests"}));
  EXPECT_TRUE(mentions(
      prometheus_text(verdict, nullptr),
      {R"(assay_check_ratio{check="chat ttft_p50_ms",kind="bench",load="chat",metric="ttft_p50_ms",advisory="false"} 2)"}));
  EXPECT_TRUE(mentions(github_annotations(verdict), {"line=2", "the ratio is 2.000"}));
}

}  // namespace
}  // namespace assay::testing

// Seeded simulations through the gate itself.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/yaml.h"
#include "reports/gate/gate.h"
#include "tests/reports/scored_runs.h"

namespace assay::testing {
namespace {

// Each cluster, or item, moves down by a step with one chance and up with another.
struct World {
  size_t items;
  double down;
  double up;
  size_t cluster_size = 1;
  double step = 1;  // below 1, the metric is a mean that also has some noise
};

class Simulation {
 public:
  Simulation(const World& world, double margin)
      : world_(world),
        policy_(read_policy(yaml_document(
            "checks: {suite: s, metric: acc, max_drop: " + std::to_string(margin) + "}", "p"))) {
    const Metric metric{"acc", world.step == 1 ? Aggregation::proportion : Aggregation::mean};
    planned_ = ScoredRun{metric, world.cluster_size}(ones(world.items));
    baseline_ = candidate_ = planned_;
  }

  Verdict in_full() {
    draw();
    return decide(policy_, compare(baseline_, candidate_));
  }

  Verdict as_canary() {
    draw();
    Canary canary(policy_, baseline_, planned_, random_());
    assay::Run flown{
        "flown", candidate_.description, {{"s", candidate_.suites[0].entry, candidate_.suites[0].metrics}}};
    std::vector<ItemRecord>& records = flown.suites[0].items;
    for (auto wave = canary.next_wave(); !wave.empty(); wave = canary.next_wave()) {
      for (const ItemRecord* item : wave)
        records.push_back(candidate_.suites[0].items[item - planned_.suites[0].items.data()]);
      canary.add(std::span(records).last(wave.size()));
    }
    return decide(policy_, compare(canary.trim(baseline_), flown), &canary);
  }

 private:
  double uniform() { return static_cast<double>(random_()) / 0x1p32; }

  void draw() {
    double luck = 0;
    for (size_t i = 0; i < world_.items; ++i) {
      if (i % world_.cluster_size == 0) luck = uniform();
      const double noise = world_.step == 1 ? 0 : 0.05 + (uniform() - 0.5) / 10;
      baseline_.suites[0].items[i].scores[0].second =
          (world_.step == 1 ? 0 : 0.05) + (luck < world_.down ? world_.step : 0);
      candidate_.suites[0].items[i].scores[0].second = noise + (luck > 1 - world_.up ? world_.step : 0);
    }
  }

  World world_;
  Policy policy_;
  assay::Run planned_;
  assay::Run baseline_;
  assay::Run candidate_;
  std::mt19937 random_{1};
};

void expect_few_passes_at_the_margin(const World& world, int trials, Verdict (Simulation::*gate)()) {
  Simulation simulation(world, (world.down - world.up) * world.step);
  double passes = 0;
  for (int trial = 0; trial < trials; ++trial)
    passes += (simulation.*gate)().decision == Decision::pass ? 1 : 0;
  EXPECT_LE(passes / trials, 0.05 + 2 * std::sqrt(0.05 * 0.95 / trials))
      << world.items << " items, " << world.down << " down, " << world.up << " up, clusters of "
      << world.cluster_size << ", steps of " << world.step;
  EXPECT_GT(passes, 0) << "a gate that never passes proves nothing";
}

TEST(AtTheMargin, ACandidatePassesAtMostOnceInTwenty) {
  for (const World& world : {World{400, 0.01, 0},
                             {500, 0.06, 0.04},
                             {100, 0.15, 0.1},
                             {400, 0.1, 0.02, 5},
                             {300, 0.08, 0, 5},
                             {200, 0.03, 0, 1, 0.9},
                             {300, 0.3, 0.2, 1, 0.3}})
    expect_few_passes_at_the_margin(world, 1000, &Simulation::in_full);
}

TEST(AtTheMargin, SoDoesACanary) {
  for (const World& world : {World{1500, 0.02, 0}, {1000, 0.1, 0.05}, {1000, 0.15, 0.05, 5}})
    expect_few_passes_at_the_margin(world, 400, &Simulation::as_canary);
}

TEST(Canary, FailsADropOfFivePointsEarly) {
  Simulation simulation({10'000, 0.075, 0.025}, 0.01);
  std::vector<size_t> counts;
  for (int trial = 0; trial < 61; ++trial) {
    const Verdict verdict = simulation.as_canary();
    const Finding& finding = verdict.checks.at(0).finding;
    ASSERT_TRUE(verdict.decision == Decision::fail && finding.stopped_early);
    EXPECT_LE(finding.bounds.value_or(Interval()).high, -0.01);
    counts.push_back(verdict.canary.value_or(CanaryAccount()).items_run);
  }
  std::ranges::sort(counts);
  EXPECT_LT(counts[30], 700);
}

TEST(Canary, PassesATwinEarly) {
  const Verdict verdict = Simulation({10'000, 0, 0}, 0.01).as_canary();
  EXPECT_EQ(verdict.decision, Decision::pass);
  EXPECT_NEAR(verdict.canary.value_or(CanaryAccount()).items_run, 758 * 1.0625, 758 * 0.0625);
}

}  // namespace
}  // namespace assay::testing

#include <cmath>

#include "base/json.h"
#include "base/yaml.h"
#include "reports/load/bench.h"
#include "reports/load/figures.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

std::vector<Load> loads_in(const std::string& yaml) { return read_loads(yaml_document(yaml, "loads.yaml")); }

TEST(Loads, ListsMakeACurveUnderOneName) {
  const std::vector<Load> loads =
      loads_in("chat: {prompt-tokens: 64, rate: [0.5, 2], slo_ttft_ms: 200}\nbulk: {prompts: a.csv}");
  const Load chat{.name = "chat", .prompt_tokens = 64, .concurrency = 0, .rate = 2, .slo = {.ttft_ms = 200}};
  ASSERT_EQ(loads.size(), 3);
  EXPECT_EQ(loads[0].rate, 0.5);
  EXPECT_EQ(loads[1], chat);
  EXPECT_EQ(loads[2], (Load{.name = "bulk", .prompt_tokens = 0, .prompts = "a.csv"}));
}

TEST(Loads, MistakesAreRefusedWithTheirLine) {
  for (const auto& [settings, words] :
       std::vector<std::pair<std::string, std::string>>{{"{concurency: 2}", "concurrency"},
                                                        {"{rate: 0}", "from 0.001"},
                                                        {"{rate: []}", "empty list"},
                                                        {"{rate: [1, 1]}", "twice"},
                                                        {"{requests: }", "is empty"},
                                                        {"{arrivals: constant}", "no rate"},
                                                        {"{find_rate: true}", "no limits"},
                                                        {"{shared_prefix: 512}", "leaves nothing"},
                                                        {"{verbatim: true}", "file of prompts"}}) {
    const std::string yaml = "fine: {}\nchat: " + settings;
    EXPECT_TRUE(refuses([&] { loads_in(yaml); }, {"loads.yaml:2", words}));
  }
}

// Over 4 s: a good request, one that was sent late and is too slow, one that failed, and one of one token.
LoadPoint sample_point() {
  return {
      {.name = "chat", .requests = 4, .concurrency = 0, .rate = 2, .slo = {.ttft_ms = 500, .tpot_ms = 250}},
      {{0, 0, 0.5, 1, {125, 375}, 10, 3},
       {0.25, 0.75, 2.25, 4, {1750}, 20, 8},
       {.scheduled = 1, .sent = 1, .last_token = 1.5, .error = "refused"},
       {2, 2, 2.25, 2.25, {}, 30, 1}},
      {.gpu_utilization = 0.5, .gpu_energy_joules = 600, .price_per_hour = 0.9}};
}

TEST(LoadFigures, FollowFromTheTimings) {
  const LoadPoint point = sample_point();
  for (const auto& [name, expected] :
       std::vector<std::pair<std::string, double>>{{"ttft_p50_ms", 500},
                                                   {"ttft_p95_ms", 1850},
                                                   {"tpot_p99_ms", 250},
                                                   {"itl_p50_ms", 375},
                                                   {"e2e_p50_ms", 1000},
                                                   {"send_lag_p99_ms", 490},
                                                   {"prompt_tokens_per_s", 15},
                                                   {"output_tokens_per_s", 3},
                                                   {"requests_per_s", 0.75},
                                                   {"goodput_per_s", 0.5},
                                                   {"slo_attainment", 0.5},
                                                   {"error_rate", 0.25},
                                                   {"queue_depth_mean", (0.5 + 2 + 0.5 + 0.25) / 4},
                                                   {"queue_depth_max", 2},
                                                   {"streams_max", 2},
                                                   {"gpu_power_watts", 150},
                                                   {"joules_per_output_token", 50},
                                                   {"cost_per_million_output_tokens", 0.001 / 12 * 1e6},
                                                   {"cost_per_million_tokens", 0.001 / 72 * 1e6}})
    EXPECT_NEAR(figure_of(point, name).value(), expected, 1e-9) << name;
  EXPECT_FALSE(figure_of(point, "peak_memory_bytes"));
  EXPECT_FALSE(meets_slo(point));
}

TEST(LoadFigures, AnIntervalLiesBetweenOrderStatistics) {
  LoadPoint point;
  for (int second = 100; second > 0; --second) point.timings.push_back({.first_token = 1.0 * second});
  const Interval median = interval_of(point, *find_load_figure("ttft_p50_ms")).value();
  EXPECT_EQ(median.low, 40'000);
  EXPECT_EQ(median.high, 61'000);
  EXPECT_EQ(interval_of(point, *find_load_figure("ttft_p99_ms")).value().high, HUGE_VAL);
}

TEST(LoadFigures, BlocksJoinEndToEnd) {
  std::vector blocks = {sample_point(), sample_point()};
  blocks[1].timings.resize(1);
  blocks[1].resources.gpu_utilization = 1;
  const LoadPoint joined = join_blocks(blocks);
  EXPECT_EQ(joined.seconds(), 5);
  EXPECT_EQ(samples_of(joined, Latency::ttft), (std::vector<double>{500, 2000, 250, 500}));
  EXPECT_EQ(joined.resources.gpu_energy_joules, 1200);
  EXPECT_EQ(joined.resources.gpu_utilization, 0.6);
}

TEST(BenchFile, ReadsBackAsItWasWrittenAndSaysWhenTheSpeedIsNotNative) {
  const Bench bench{
      {{"format", 1}, {"model", Value::Map{{"name", "m"}}}}, {sample_point()}, {{"chat", 2, 2.1}}, false};
  const TempFolder folder;
  folder.write("b/bench.json", to_json(to_value(bench)));
  const Bench read = read_bench(folder / "b");
  EXPECT_EQ(to_json(to_value(read)), to_json(to_value(bench)));
  EXPECT_EQ(read.points.at(0).load, bench.points[0].load);
  EXPECT_TRUE(mentions(bench_table(read), {"not native", "is 2 requests/s"}));
}

TEST(BenchFile, ReadsTimingsThatHaveNoScheduleAndNoCounts) {
  const TempFolder folder;
  folder.write("bench.json", R"({"format": 1, "model": {"name": "m"}, "points": [
    {"prompt_tokens": 20, "output_tokens": 5, "requests": 1, "concurrency": 2,
     "timings": [{"sent_s": 0.5, "first_token_s": 1, "last_token_s": 2}]}]})");
  const LoadPoint point = read_bench(folder / "bench.json").points.at(0);
  EXPECT_EQ(figure_of(point, "ttft_p50_ms"), 500);
  EXPECT_EQ(figure_of(point, "tpot_p50_ms"), 250);
  EXPECT_EQ(figure_of(point, "prompt_tokens_per_s"), 10);
  EXPECT_FALSE(figure_of(point, "itl_p50_ms"));
}

}  // namespace
}  // namespace assay::testing

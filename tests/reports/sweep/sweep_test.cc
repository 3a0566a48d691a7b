#include <gmock/gmock.h>

#include "base/text.h"
#include "tests/reports/sweep/made_up_sweep.h"

namespace assay::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kQuality = "[{suite: s, metric: acc, max_drop: 0.05}]";

class Sweeps : public ::testing::Test {
 protected:
  Recommendation advice_on(const std::vector<MadeUpCell>& cells, const std::string& checks) const {
    return SweepReport(write_sweep(folder.path(), cells, checks)).recommendation;
  }

  TempFolder folder;
};

TEST_F(Sweeps, RecommendTheCheapestThatPassesAndSayWhyNotTheCheaper) {
  const Recommendation advice = advice_on({{"fp32", 10},
                                           {"int8", 5, 1},
                                           {"int4", 2, 100},
                                           {"int6", 4, 20},
                                           {.precision = "fp8", .ms_per_token = 1, .native_speed = false}},
                                          kQuality);
  EXPECT_EQ(advice.chosen, 1);
  EXPECT_THAT(advice.passed_over, ElementsAre(4, 2, 3));
  EXPECT_EQ(advice.cells[2].decision, Decision::fail);
  EXPECT_EQ(advice.cells[3].decision, Decision::inconclusive);
  EXPECT_EQ(advice.cells[4].decision, Decision::pass);
  EXPECT_THAT(advice.cells[4].objections.at(0).reason, HasSubstr("imitates"));
  // Four streams at 5 ms a token.
  EXPECT_NEAR(advice.cells[1].output_tokens_per_s.value(), 800, 1e-6);
  EXPECT_EQ(
      advice.sentence,
      "Use int8: it is the cheapest cell that passes the policy against the baseline (fp32), at 1.25 ms of "
      "device time per output token under the load 'batch'.");
}

TEST_F(Sweeps, CountEveryDeviceAndGoByPriceOnlyIfAllHaveOne) {
  std::vector<MadeUpCell> cells = {{.precision = "a", .ms_per_token = 10, .price_per_hour = 3.6},
                                   {.precision = "a", .ms_per_token = 6, .tp = 2, .devices = 2}};
  const Recommendation by_time = advice_on(cells, kQuality);
  EXPECT_EQ(by_time.chosen, 0);
  EXPECT_NEAR(by_time.cells[1].device_ms_per_token.value(), 2 * 6.0 / 4, 1e-9);
  EXPECT_THAT(by_time.cautions, ElementsAre(HasSubstr("price")));

  cells[1].price_per_hour = 3.6;
  const Recommendation by_price = advice_on(cells, kQuality);
  EXPECT_EQ(by_price.chosen, 1);
  // A thousandth for each second, and a million tokens take 1,500.
  EXPECT_THAT(by_price.sentence, HasSubstr("a cost of 1.5 per million output tokens"));
  EXPECT_THAT(by_price.cautions, IsEmpty());
}

TEST_F(Sweeps, HoldTheBaselineToAbsoluteLimitsAlone) {
  const std::vector<MadeUpCell> cells = {{"fp32", 10}, {"int8", 5}};
  // 400 items cannot show so small a drop, even where no answer changed.
  EXPECT_EQ(advice_on(cells, "[{suite: s, metric: acc, max_drop: 0.001}]").chosen, 0);
  const Recommendation none = advice_on(
      cells, "[{suite: s, metric: acc, max_drop: 0.001}, {bench: tpot_p50_ms, load: chat, max: 7}]");
  EXPECT_EQ(none.chosen, std::nullopt);
  EXPECT_EQ(none.cells[0].decision, Decision::fail);
  EXPECT_THAT(none.passed_over, ElementsAre(1, 0));
}

TEST_F(Sweeps, RecommendNothingWithoutAPolicyOrTheNamedBaseline) {
  const std::vector<MadeUpCell> cells = {{.precision = "fp32", .skipped = "it does not fit."}, {"int8"}};
  EXPECT_THAT(advice_on(cells, "").sentence, HasSubstr("no policy"));
  EXPECT_THAT(advice_on(cells, kQuality).cautions, ElementsAre(HasSubstr("the baseline is int8")));
  Sweep sweep = write_sweep(folder.path(), cells, kQuality);
  sweep.baseline = "cell0";
  EXPECT_EQ(SweepReport(sweep).recommendation.chosen, std::nullopt);
}

TEST_F(Sweeps, MergeAfterAMoveAndAreToldApartByTheirHardware) {
  write_sweep(folder / "a", {{"fp32", 10}}, kQuality);
  write_sweep(folder / "elsewhere", {{.precision = "fp32", .ms_per_token = 2, .processor = "Slide rule"}});
  std::filesystem::rename(folder / "elsewhere", folder / "b");
  const SweepReport merged(read_sweeps({folder / "a", folder / "b", folder / "a"}));
  ASSERT_EQ(merged.results.size(), 2);
  EXPECT_EQ(merged.results[1].cell.name, "cell0~2");
  EXPECT_THAT(merged.recommendation.sentence, HasSubstr("Use fp32, Slide rule: "));

  std::filesystem::remove_all(folder / "b/cells");
  EXPECT_TRUE(refuses([&] { SweepReport(read_sweeps({folder / "b"})); }, {"cell0", "gone"}));
}

TEST_F(Sweeps, KeepNamesInertInTheTableAndTheCsv) {
  const SweepReport report(
      write_sweep(folder.path(), {{"=cmd()"}, {.precision = "\x1b[2J", .skipped = "no GPU, \"sorry\""}}));
  EXPECT_EQ(sweep_text(report).find('\x1b'), std::string::npos);
  const std::vector<std::string> lines = split(sweep_csv(report), '\n');
  ASSERT_EQ(lines.size(), 5);  // a header, two points, the skipped cell, and what follows the last line's end
  EXPECT_TRUE(mentions(lines[0], {"s acc", "kl_mean", "load.ttft_p95_ms"}));
  EXPECT_THAT(lines[1], HasSubstr("'=cmd()"));
  EXPECT_THAT(lines[3], HasSubstr(R"(skipped,"no GPU, ""sorry""")"));
}

}  // namespace
}  // namespace assay::testing

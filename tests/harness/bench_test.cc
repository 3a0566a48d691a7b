#include <algorithm>

#include "base/files.h"

#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class Bench : public ProgramTest {
 protected:
  Field point_of(const std::string& flags) const {
    done("bench --out b " + flags);
    return read_json_file(folder / "b/bench.json").at("points").items().at(0);
  }
};

TEST_F(Bench, ItsFiguresFollowFromTheTimingsThatItKeeps) {
  const Field point =
      point_of("--model tiny --prompt-tokens 20 --output-tokens 5 --requests 3 --concurrency 2");
  std::vector<double> to_first;
  std::vector<double> per_token;
  double end = 0;
  for (const Field& timing : point.at("timings").items()) {
    const double first = timing.at("first_token_s").number();
    to_first.push_back(first - timing.at("sent_s").number());
    per_token.push_back((timing.at("last_token_s").number() - first) / 4);
    end = std::max(end, timing.at("last_token_s").number());
  }
  ASSERT_EQ(to_first.size(), 3);
  std::ranges::sort(to_first);
  std::ranges::sort(per_token);
  EXPECT_GT(to_first[0], 0);
  EXPECT_NEAR(point.at("ttft_p50_ms").number(), 1000 * to_first[1], 1e-9);
  EXPECT_NEAR(point.at("tpot_p50_ms").number(), 1000 * per_token[1], 1e-9);
  EXPECT_DOUBLE_EQ(point.at("prompt_tokens_per_s").number(), 60 / end);
  EXPECT_DOUBLE_EQ(point.at("output_tokens_per_s").number(), 15 / end);
}

TEST_F(Bench, NeedsOnlyAConfigForRandomWeightsWhichGiveNoScore) {
  folder.write("shape/config.json", read_text_file(folder / "tiny/config.json"));
  const Field point = point_of("--model shape --random-weights --prompt-tokens 9 --output-tokens 1 --tp 2");
  EXPECT_GT(point.at("ttft_p99_ms").number(), 0);
  EXPECT_TRUE(point.value().find("tpot_p50_ms")->is_null());
  EXPECT_TRUE(refused("run --model tiny --random-weights --suite starter", {"--random-weights"}));
}

TEST_F(Bench, RefusesALoadBeyondTheWindow) {
  EXPECT_TRUE(refused("bench --model tiny --prompt-tokens 90 --output-tokens 20", {"96"}));
}

TEST_F(Bench, AListMakesACurveWithExactCounts) {
  const Outcome said = done("bench --model tiny --out b --prompt-tokens 20 --output-tokens 5 --rate 200,400");
  const std::vector<Field> points = read_json_file(folder / "b/bench.json").at("points").items();
  ASSERT_EQ(points.size(), 2);
  EXPECT_EQ(points[1].at("rate").number(), 400);
  EXPECT_GT(points[1].at("peak_memory_bytes").number(), 1e6);
  for (const Field& timing : points[1].at("timings").items()) {
    EXPECT_EQ(timing.at("gaps_ms").items().size(), 4);
    EXPECT_GE(timing.at("sent_s").number(), timing.at("scheduled_s").number());
  }
  EXPECT_NE(said.out.find("400 requests/s"), std::string::npos);
  EXPECT_TRUE(refused("run --model tiny --suite starter --concurrency 1,2", {"--concurrency"}));
}

TEST_F(Bench, TheExampleRuns) {
  const Field point = point_of("--config " + source_path("examples/bench.yaml").string() +
                               " --model tiny --prompt-tokens 40 --output-tokens 2 --requests 4");
  EXPECT_GT(point.at("cost_per_million_output_tokens").number(), 0);
  EXPECT_EQ(read_json_file(folder / "b/bench.json").at("points").items().size(), 3);
}

TEST_F(Bench, TakesPromptsFromAFile) {
  folder.write("asks.csv", "id,ask\n1,Why is the sky blue?\n");
  const size_t tokens = json_lines(done("tokenize --model tiny", R"({"text": "Why is the sky blue?"})").out)
                            .at(0)
                            .at("ids")
                            .items()
                            .size();
  const std::string flags = "--model tiny --prompts asks.csv --output-tokens 2 --requests 2";
  const auto length = [&](const std::string& more) {
    return point_of(flags + " --prompt-column ask" + more).at("prompt_tokens_mean").number();
  };
  EXPECT_EQ(length(" --verbatim"), tokens);
  EXPECT_EQ(length(" --shared-prefix 10"), 10 + 4 + tokens);
  EXPECT_EQ(length(" --prompt-tokens 6"), 6);
  EXPECT_TRUE(refused("bench " + flags, {"asks.csv:1", "--prompt-column", "'ask'"}));
}

TEST_F(Bench, RecordsASearchThatNoRateSatisfies) {
  const Outcome said =
      done("bench --model tiny --out b --prompt-tokens 20 --output-tokens 5 --find-rate --slo-e2e-ms 0.001");
  EXPECT_NE(said.out.find("No rate"), std::string::npos);
  EXPECT_FALSE(read_json_file(folder / "b/bench.json").at("searches").items().at(0).find("max_rate"));
}

}  // namespace
}  // namespace assay::testing

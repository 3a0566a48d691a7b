#include "base/files.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class Shards : public ProgramTest {
 protected:
  // Into the folders 1 to `count`.
  void run_shards(const std::string& run, int count) const {
    for (int i = 1; i <= count; ++i)
      done(run + " --shard " + std::to_string(i) + "/" + std::to_string(count) + " --out " +
           std::to_string(i));
  }

  void expect_three_to_merge_into_the_whole(const std::string& run) const {
    const Outcome whole = done(run + " --out whole");
    run_shards(run, 3);
    EXPECT_EQ(done("merge 3 1 2 --out merged").out, whole.out);
    EXPECT_EQ(journal("merged"), journal("whole"));
    EXPECT_EQ(read_file(folder / "merged/manifest.json"), read_file(folder / "whole/manifest.json"));
    for (const char* part : {"suites", "settings", "model"})
      EXPECT_EQ(summary("merged").at(part).value(), summary("whole").at(part).value()) << part;
  }

  double work(const std::string& run, const char* figure) const {
    return summary(run).at("work").at(figure).number();
  }
};

TEST_F(Shards, MergeIntoWhatOneProcessWrites) {
  write_quiz("quiz.csv", 2);  // too few for every shard to have one
  folder.write("texts.yaml",
               "type: perplexity\ntarget: '{{ t }}'\ndata: {rows: [{t: a cat}, {t: the dog}, {t: it}]}\n");
  expect_three_to_merge_into_the_whole("run --model tiny --suite starter,quiz.csv,texts.yaml --limit 30");
  for (const char* shard : {"1", "2", "3"})
    EXPECT_NEAR(summary(shard).at("suites").at("starter").at("items").number(), 10, 3);
  EXPECT_EQ(work("merged", "tokens_requested"), work("whole", "tokens_requested"));
  EXPECT_TRUE(
      mentions(done("run --model tiny --suite starter,quiz.csv,texts.yaml --limit 30 --out merged").err,
               {"35 of 35"}));
}

TEST_F(Shards, MergeSampledTextAndTheGapsBetweenGroups) {
  std::string rows =
      "type: generation\nprompt: '{{ q }}'\ntarget: the\nmax_tokens: 6\nmetrics: [contains, chrf]\ndata: "
      "{rows: [";
  for (int i = 0; i < 9; ++i) rows += "{q: " + std::to_string(i) + " he said}, ";
  folder.write("asks.yaml", rows + "]}\n");
  expect_three_to_merge_into_the_whole(
      "run --model tiny --suite asks.yaml --temperature 1 --counterfactual gender");
  EXPECT_TRUE(summary("merged").at("suites").members().at(0).find("bias"));
}

TEST_F(Shards, KeepAPassageWithItsQuestionsWhereverTheyStand) {
  std::string csv = "question,A,B,answer\n";
  for (int row = 0; row < 30; ++row)
    csv += std::string(50, static_cast<char>('q' + row % 6)) + " " + std::to_string(row) + ",x,y,A\n";
  folder.write("quiz.csv", csv);
  expect_three_to_merge_into_the_whole("run --model tiny --suite quiz.csv");
  EXPECT_EQ(work("merged", "tokens_computed"), work("whole", "tokens_computed"));
}

TEST_F(Shards, MayBeEmpty) {
  expect_three_to_merge_into_the_whole("run --model tiny --suite starter --limit 1");
}

TEST_F(Shards, DoNotMergeWithGapsOverlapsOrOtherSettings) {
  const std::string run = "run --model tiny --suite starter --limit 9";
  run_shards(run, 3);
  EXPECT_TRUE(refused("merge 1 3", {"1 of the 3 shards is missing: 2/3"}));
  std::filesystem::copy(folder / "2", folder / "copy");
  EXPECT_TRUE(refused("merge 1 2 3 copy", {"copy", "overlaps", "2/3"}));
  done(run + " --shard 3/3 --out narrow --precision int8");
  EXPECT_TRUE(refused("merge 1 2 narrow", {"narrow", "precision", "int8"}));
  done(run + " --shard 3/4 --out quarter");
  EXPECT_TRUE(refused("merge 1 2 quarter", {"quarter", "number of shards"}));
  done(run + " --out whole");
  EXPECT_TRUE(refused("merge 1 2 whole", {"whole", "not a shard"}));
  EXPECT_TRUE(refused("merge 1 2 3 --out 1", {"settings.shard", "another --out"}));
  EXPECT_TRUE(refused(run + " --shard 2/3 --out 1", {"settings.shard"}));

  folder.write("copy/shard.json", read_file(folder / "1/shard.json"));
  EXPECT_TRUE(refused("merge 1 copy 3", {"copy/shard.json"}));
  std::filesystem::remove(folder / "3/run.json");
  EXPECT_TRUE(refused("merge 1 2 3", {"3", "not finished"}));
  for (const char* shard : {"0/3", "4/3", "2", "a/b", "1/2/3"})
    EXPECT_TRUE(refused(run + " --shard " + shard, {"--shard", "from 1"}));
}

TEST_F(Shards, KeepTheirFailedItemsInSight) {
  FakeOpenAi server;
  server.script(
      [](const FakeRequest& request) { return FakeAnswer{.status = request.prompt() == "b" ? 400 : 200}; });
  folder.write("asks.csv", "prompt\na\nb\nc\nd\n");
  const std::string run = "run --suite asks.csv --model " + server.url();
  EXPECT_EQ(assay(run + " --shard 1/2 --out 1").exit_code, 4);
  done(run + " --shard 2/2 --out 2");
  const Outcome merged = assay("merge 1 2 --out merged");
  EXPECT_EQ(merged.exit_code, 4);
  EXPECT_TRUE(mentions(merged.err, {"1 items failed", "asks '1'"}));
}

}  // namespace
}  // namespace assay::testing

// Speculative decoding in run, bench and sweep.
#include "base/files.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class Speculating : public ProgramTest {
 protected:
  Speculating() {
    folder.write("asks.csv", "prompt\nthe cat sat on the cat\na dog and a dog and a\n");
    folder.write("tiny/chat_template.jinja", "{{ messages[0].content }}");
  }
};

TEST_F(Speculating, ARunHasTheSameJournalAndSaysWhatWasAccepted) {
  const std::string run = "run --model tiny --suite asks.csv --max-tokens 30 ";
  done(run + "--out plain --speculate off");
  EXPECT_FALSE(summary("plain").at("work").find("acceptance_rate"));

  EXPECT_TRUE(
      mentions(done(run + "--out quick --speculate tiny --draft-tokens 3").err, {"drafted", "100.0%"}));
  EXPECT_EQ(journal("quick"), journal("plain"));
  EXPECT_EQ(summary("quick").at("work").at("acceptance_rate").number(), 1);
  EXPECT_EQ(summary("quick").at("settings").at("speculate").text(), "tiny");
  EXPECT_TRUE(mentions(done(run + "--out plain --speculate lookup").err, {"Resuming"}));
}

TEST_F(Speculating, ABenchCountsTheDraftsOfItsTimedRequestsAlone) {
  // With one token in a draft, each step after the first gives two.
  const Outcome said = done(
      "bench --model tiny --out b --prompt-tokens 9 --output-tokens 11 --requests 3 --speculate tiny "
      "--draft-tokens 1");
  const Field point = read_json_file(folder / "b/bench.json").at("points").items().at(0);
  EXPECT_EQ(point.at("tokens_drafted").integer(), 3 * 5);
  EXPECT_EQ(point.at("acceptance_rate").number(), 1);
  EXPECT_EQ(point.at("output_tokens_mean").number(), 11);
  EXPECT_TRUE(mentions(said.out, {"acceptance_rate"}));
  EXPECT_TRUE(mentions(said.err, {"made-up prompts", "--prompts"}));
}

TEST_F(Speculating, ASweepSetsItBesidePlainDecoding) {
  folder.write("m.yaml",
               "models: tiny\nprecisions: [fp32, {precision: fp32, speculate: tiny}]\n"
               "loads: {chat: {prompts: asks.csv, output_tokens: 9, requests: 2}}\n");
  EXPECT_TRUE(mentions(done("sweep m.yaml --out s --threads 1").out, {"drafts accepted", "speculate=tiny"}));
  const std::vector<Field> cells = read_json_file(folder / "s/sweep.json").at("cells").items();
  EXPECT_FALSE(cells.at(0).find("acceptance_rate"));
  EXPECT_EQ(cells.at(1).at("acceptance_rate").number(), 1);
}

TEST_F(Speculating, RefusesWhatNamesNoDrafter) {
  const std::string run = "run --model tiny --suite asks.csv --max-tokens 30 --speculate ";
  EXPECT_TRUE(refused(run + "./look-up", {"look-up", "draft model", "`lookup`"}));
  EXPECT_TRUE(refused(run + "http://localhost:1", {"--speculate", "smaller model"}));
  folder.write("m.yaml", "models: tiny\nspeculate: ./absent\nloads: {chat: {prompt_tokens: 4}}\n");
  EXPECT_TRUE(refused("sweep m.yaml --dry-run", {"m.yaml", "absent"}));
  EXPECT_TRUE(refused(run + "lookup --draft-tokens 0", {"--draft-tokens"}));
}

}  // namespace
}  // namespace assay::testing

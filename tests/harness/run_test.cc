#include <algorithm>

#include "base/files.h"
#include "tests/base/net/fake_hub.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

using Runs = ProgramTest;

TEST_F(Runs, GetANewFolderAndSayWhere) {
  const Outcome outcome = done("run --model tiny --suite starter");
  EXPECT_TRUE(mentions(outcome.out, {"starter", "acc_norm", "95% interval", "science"}));
  const std::string path = "runs" / std::filesystem::directory_iterator(folder / "runs")->path().filename();
  EXPECT_TRUE(mentions(outcome.err, {path}));

  double right = 0;
  for (const Field& item : json_lines(journal(path))) {
    const std::vector<double> scores = numbers(item.at("loglikelihoods"));
    right +=
        std::ranges::max_element(scores) - scores.begin() == item.at("answers").items()[0].integer() ? 1 : 0;
  }
  const Field run = summary(path);
  EXPECT_EQ(run.at("suites").at("starter").at("metrics").at("acc").at("value").number(), right / 100);
  EXPECT_LT(run.at("work").at("tokens_computed").integer(), run.at("work").at("tokens_requested").integer());
  EXPECT_FALSE(mentions(done("run --model tiny --suite starter --limit 1").err, {path + "\n"}));
}

TEST_F(Runs, HaveTheSameBitsHoweverTheyAreCutOrOrdered) {
  write_quiz("quiz.csv", 40);
  write_quiz("backwards/quiz.csv", 40, true);
  done("run --model tiny --suite quiz.csv --out a --threads 1");
  done("run --model tiny --suite quiz.csv --out b --threads 3 --batch-tokens 7 --cache-tokens 64");
  EXPECT_EQ(journal("a"), journal("b"));
  done("run --model tiny --suite backwards/quiz.csv --out c");
  const std::vector<Field> forwards = json_lines(journal("a"));
  const std::vector<Field> backwards = json_lines(journal("c"));
  ASSERT_EQ(forwards.size(), 40);
  EXPECT_TRUE(std::equal(forwards.begin(), forwards.end(), backwards.rbegin(), backwards.rend(),
                         [](const Field& a, const Field& b) { return a.value() == b.value(); }));
}

TEST_F(Runs, ContinueAfterAKill) {
  constexpr int kItems = 600;
  write_quiz("quiz.csv", kItems);
  const std::string command = "run --model tiny --suite quiz.csv --out ";
  Program doomed(folder.path(), command + "killed --batch-tokens 1 --threads 1");
  ASSERT_TRUE(comes_to_score("killed"));
  ASSERT_LT(doomed.kill().exit_code, 0);

  EXPECT_TRUE(mentions(done(command + "killed").err, {"Resuming"}));
  const int64_t resumed = summary("killed").at("work").at("items_resumed").integer();
  EXPECT_TRUE(resumed > 0 && resumed < kItems) << resumed;
  const Outcome whole = done(command + "whole");
  EXPECT_EQ(journal("killed"), journal("whole"));

  const std::string finished = read_file(folder / "whole/run.json");
  EXPECT_EQ(done(command + "whole").out, whole.out);
  EXPECT_EQ(read_file(folder / "whole/run.json"), finished);
}

TEST_F(Runs, MixInNoOtherModelSettingOrData) {
  write_quiz("quiz.csv", 3);
  TinyModel("gpt2").write(folder / "other");
  done("run --model tiny --suite quiz.csv --out r");
  const std::string before = journal("r");
  EXPECT_TRUE(refused("run --model other --suite quiz.csv --out r", {"model.safetensors", "another --out"}));
  EXPECT_TRUE(
      refused("run --model tiny --suite quiz.csv --out r --shots 1", {"shots was '0', and is now '1'"}));
  EXPECT_TRUE(refused("run --model tiny --suite quiz.csv --out r --max-length 50", {"max_length"}));
  write_quiz("quiz.csv", 4);
  EXPECT_TRUE(refused("run --model tiny --suite quiz.csv --out r", {"suites.quiz.data"}));
  EXPECT_EQ(journal("r"), before);
}

TEST_F(Runs, CountTruncatedItems) {
  folder.write("quiz.csv", "question,A,B,answer\nshort,x,y,A\n" + std::string(100, 'z') + ",x,y,A\n");
  EXPECT_TRUE(
      mentions(done("run --model tiny --suite quiz.csv --out r").err, {"1 of 2 items were truncated"}));
  EXPECT_EQ(summary("r").at("suites").at("quiz").at("truncated").integer(), 1);
}

TEST_F(Runs, TakeOptionsFromAFileAndThenFromFlags) {
  folder.write("run.yaml", "model: tiny\nsuite: [starter]\nlimit: 9\nbatch_tokens: 50\nout: ~/r\n");
  const ScopedVariable home("HOME", folder.path());
  done("run --config run.yaml --limit 4");
  EXPECT_EQ(summary("r").at("suites").at("starter").at("items").integer(), 4);
  EXPECT_EQ(summary("r").at("settings").at("batch_tokens").integer(), 50);
}

TEST_F(Runs, FetchAModelFromTheHubAndThenWorkOffline) {
  FakeHub hub;
  TinyModel tiny;
  tiny.shards = 2;
  const std::string commit = hub.publish("lab/tiny", tiny.files(), "v1");
  done("run --model lab/tiny@v1 --suite starter --limit 3 --out online");
  EXPECT_EQ(summary("online").at("model").at("revision").text(), commit);
  const ScopedVariable offline("HF_HUB_OFFLINE", "1");
  hub.server().forget_requests();
  done("run --model lab/tiny@v1 --suite starter --limit 3 --out offline");
  EXPECT_EQ(journal("offline"), journal("online"));
  EXPECT_TRUE(hub.server().requests().empty());
}

TEST_F(Runs, RefuseBadInputBeforeTheyStart) {
  const std::string run = "run --model tiny --suite ";
  folder.write("column.csv", "question,A,B\nq,x,y\n");
  EXPECT_TRUE(refused(run + "starter,column.csv", {"column.csv:1", "'answer'", "Rename"}));
  folder.write("range.csv", "question,A,B,answer\nq,x,y,A\nr,x,y,E\n");
  EXPECT_TRUE(refused(run + "range.csv", {"range.csv:3", "A to B"}));
  EXPECT_TRUE(refused(run + "mmul", {"Did you mean 'mmlu'"}));
  folder.write("run.yaml", "model: tiny\nshot: 5\n");
  EXPECT_TRUE(refused("run --config run.yaml", {"run.yaml:2", "Did you mean 'shots'"}));
  EXPECT_TRUE(refused(run + "starter --limt 3", {"Did you mean '--limit'"}));
  EXPECT_TRUE(refused(run + "starter --threads 0", {"--threads", "from 1"}));

  std::filesystem::resize_file(folder / "tiny/model.safetensors", 9000);
  EXPECT_TRUE(refused(run + "starter", {"tiny/model.safetensors", "cut off"}));
  folder.write("tiny/config.json", "{\n\"model_type\": \"t5\"}");
  EXPECT_TRUE(refused(run + "starter", {"tiny/config.json:2", "'t5'", "llama"}));
}

TEST_F(Runs, WorkOnTheExamples) {
  std::filesystem::copy(source_path("examples"), folder / "examples",
                        std::filesystem::copy_options::recursive);
  EXPECT_TRUE(
      mentions(done("run --config examples/run.yaml --model tiny").out, {"starter", "support", "tickets"}));
}

}  // namespace
}  // namespace assay::testing

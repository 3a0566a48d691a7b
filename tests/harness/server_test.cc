// Whole runs against a server, as the model or as the judge.
#include <fmt/core.h>

#include <map>

#include "base/files.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class OnAServer : public ProgramTest {
 protected:
  static constexpr int kItems = 30;

  OnAServer() {
    std::string rows = "n,twice\n";
    for (int n = 0; n < kItems; ++n) rows += fmt::format("{},{}\n", n, 2 * n);
    folder.write("rows.csv", rows);
    folder.write("s.yaml", std::string(kSuite) + "metrics: numeric");
  }

  static FakeAnswer doubled(const FakeRequest& request) {
    const std::string prompt = request.prompt();
    return {prompt.starts_with("Double") ? fmt::format("From 1 we get {}", 2 * std::stoi(prompt.substr(6)))
                                         : "Hello."};
  }

  Field suite(const std::string& run) const { return summary(run).at("suites").members().at(0); }

  static constexpr const char* kSuite =
      "type: generation\ndata: rows.csv\nprompt: Double {{ n }}\ntarget: '{{ twice }}'\n";
};

TEST_F(OnAServer, FaultsCostNoItemAndMakeNoWrongOne) {
  FakeOpenAi server({.key = "sk-secret"});
  const ScopedVariable key("ASSAY_API_KEY", "sk-secret");
  std::map<std::string, int> tries;
  server.script([&](const FakeRequest& request) {
    FakeAnswer answer = doubled(request);
    if (!request.prompt().starts_with("Double")) return answer;
    const int n = std::stoi(request.prompt().substr(6));
    if (n == 7) return FakeAnswer{.status = 500, .error = "no luck with sk-secret"};
    if (tries[request.prompt()]++ > 0) return answer;
    if (n % 5 < 2) answer.status = n % 5 == 0 ? 429 : 500;
    if (n % 5 == 3 || n == 4) answer.cut_after = fake_body(request, answer).size() / 2;
    answer.stall = n == 4;
    return answer;
  });
  const std::string run = "run --suite s.yaml --out r --timeout 1 --retries 2 --model " + server.url();
  const Outcome broken = assay(run);
  EXPECT_EQ(broken.exit_code, 4);
  EXPECT_TRUE(mentions(broken.err, {"1 items failed", "'7'", "--out r"}));
  EXPECT_EQ(suite("r").at("errors").integer(), 1);
  EXPECT_EQ(suite("r").at("metrics").at("numeric").at("items").integer(), kItems - 1);
  EXPECT_EQ(suite("r").at("metrics").at("numeric").at("value").number(), 1);
  EXPECT_EQ(
      (broken.err + journal("r") + read_file(folder / "r/run.json") + read_file(folder / "r/manifest.json"))
          .find("sk-secret"),
      std::string::npos);

  server.script(doubled);
  EXPECT_TRUE(mentions(done(run).err, {"29 of 30"}));
  EXPECT_EQ(json_lines(journal("r")).size(), kItems);
  EXPECT_EQ(suite("r").at("metrics").at("numeric").at("value").number(), 1);
}

TEST_F(OnAServer, OneThatCannotScoreIsFoundOutAndOfferedLetters) {
  FakeOpenAi server({.echo = false});
  server.script([](const FakeRequest& /*request*/) { return FakeAnswer{"B."}; });
  folder.write("quiz.csv", "question,A,B,answer\nUp?,yes,no,A\nDown?,yes,no,B\n");
  const std::string run = "run --suite quiz.csv --model " + server.url();
  EXPECT_TRUE(refused(run, {"log-likelihood", "--generated-choices"}));
  EXPECT_TRUE(mentions(done(run + " --generated-choices").out, {"quiz_generated  generated_acc  0.5000"}));
}

TEST_F(OnAServer, ScoresTextAndFlagsAJoinInsideAToken) {
  const FakeOpenAi server;
  folder.write("w.yaml",
               "data: {rows: [{c: [' b', ' cc']}, {c: [b, cc]}]}\nprompt: x a\nchoices: '{{ c }}'\nanswer: "
               "0\ntarget_delimiter: ''");
  done("run --suite w.yaml --out r --model " + server.url());
  EXPECT_EQ(numbers(json_lines(journal("r")).at(0).at("loglikelihoods")), (std::vector<double>{-2, -3}));
  EXPECT_EQ(suite("r").at("problems").at("split_join").integer(), 1);
}

TEST_F(OnAServer, AJudgeThatFailsCostsNoGenerationAndIsRecorded) {
  FakeOpenAi model;
  FakeOpenAi judge({.models = {"solomon"}});
  model.script([](const FakeRequest& request) {
    return FakeAnswer{
        fmt::format("Reply to {}.", request["messages"].is_list() ? request["messages"].list().size() : 0)};
  });
  const auto verdict = [](const FakeRequest& request) {
    if (request.prompt().find("Double 1\n") != std::string::npos) return FakeAnswer{"I wonder."};
    return FakeAnswer{request.prompt().find("Reply to 3.") == std::string::npos ? "[[4]]" : "[[8]]"};
  };
  judge.script([&](const FakeRequest& request) {
    return request.prompt().find("Double 2\n") == std::string::npos ? verdict(request)
                                                                    : FakeAnswer{.status = 503};
  });
  folder.write("j.yaml",
               std::string(kSuite) + "follow_ups: Sure?\nmetrics: {scorer: judge, rubric: Rate it.}");
  const std::string run = "run --suite j.yaml --limit 4 --out r --retries 0 --model " + model.url();
  EXPECT_TRUE(refused(run, {"--judge"}));
  EXPECT_EQ(assay(run + " --judge " + judge.url()).exit_code, 4);

  model.forget_requests();
  judge.script(verdict);
  EXPECT_TRUE(mentions(done(run + " --judge " + judge.url()).out, {"1 unreadable_verdict"}));
  for (const FakeRequest& request : model.requests())
    EXPECT_EQ(request.prompt(), "Hello") << "only a probe is expected";
  const Field metrics = suite("r").at("metrics");
  EXPECT_EQ(metrics.at("judge").at("value").number(), 6);
  EXPECT_EQ(metrics.at("judge").at("items").integer(), 3);
  EXPECT_EQ(metrics.at("judge_turn2").at("value").number(), 8);
  EXPECT_EQ(summary("r").at("judge").at("name").text(), "solomon");
}

TEST_F(OnAServer, ARunIsJudgedAgainstAnother) {
  FakeOpenAi server;
  server.script([](const FakeRequest& request) {
    const size_t right = request.prompt().find("we get");
    return right == std::string::npos
               ? doubled(request)
               : FakeAnswer{right < request.prompt().find("no idea") ? "[[A]]" : "[[B]]"};
  });
  folder.write("p.yaml", std::string(kSuite) + "metrics: {scorer: pairwise, rubric: Pick one.}");
  folder.write("old.csv", "id,outputs\n0,no idea\n1,no idea\n");
  EXPECT_TRUE(
      mentions(done(fmt::format("run --suite p.yaml --limit 2 --against old.csv --model {0} --judge {0}",
                                server.url()))
                   .out,
               {"pairwise  1.0000"}));
}

}  // namespace
}  // namespace assay::testing

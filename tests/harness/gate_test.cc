#include <fmt/core.h>

#include "base/files.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

// A suite of 400 questions whose answer is "yes", and a baseline that has them all right.
class Gating : public ProgramTest {
 protected:
  Gating() {
    std::string rows = "question\n";
    for (int n = 0; n < 400; ++n) rows += fmt::format("secret {}\n", n);
    folder.write("rows.csv", rows);
    folder.write("s.yaml",
                 "type: generation\ndata: rows.csv\nprompt: '{{ question }}'\ntarget: 'yes'\nmetrics: "
                 "[exact_match, chrf]");
    folder.write("p.yaml", "checks:\n- {suite: s, metric: exact_match, max_drop: 0.05}");
    score("base", 0);
  }

  void score(const std::string& run, int wrong, const std::string& flags = "") const {
    std::string outputs = "id,outputs\n";
    for (int n = 0; n < 400; ++n) outputs += fmt::format("{},{}\n", n, n < wrong ? "=cmd()" : "yes");
    folder.write(run + ".csv", outputs);
    done(fmt::format("run --suite s.yaml --outputs {0}.csv --out {0} {1}", run, flags));
  }

  Outcome gate(const std::string& flags) const { return assay("gate --policy p.yaml --out g " + flags); }
  Field verdict() const { return read_json_file(folder / "g/verdict.json"); }

  std::string all_in(const std::string& name) const {
    std::string text;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
      if (entry.is_regular_file()) text += read_file(entry);
    }
    return text;
  }
};

TEST_F(Gating, EndsInAnExitCodeAndFilesForCi) {
  score("worse", 60);
  score("few", 0, "--limit 20");
  const ScopedVariable step_summary("GITHUB_STEP_SUMMARY", folder.write("step.md", "before\n"));
  const ScopedVariable on_github("GITHUB_ACTIONS", "true");
  EXPECT_EQ(gate("--baseline base --candidate base").exit_code, 0);
  EXPECT_EQ(gate("--baseline base --candidate few").exit_code, 3);
  EXPECT_TRUE(mentions(gate("--baseline few --candidate few").err, {"cannot pass on 20 items"}));

  const Outcome failed = gate("--baseline base --candidate worse");
  EXPECT_EQ(failed.exit_code, 1);
  EXPECT_TRUE(mentions(failed.out, {"Verdict: fail", "\n::error"}));
  const Field check = verdict().at("checks").items().at(0);
  EXPECT_EQ(verdict().at("verdict").text() + check.at("verdict").text(), "failfail");
  EXPECT_DOUBLE_EQ(check.at("delta").number(), -0.15);
  EXPECT_LT(numbers(check.at("ci")).at(1), -0.05);
  EXPECT_EQ(check.at("items").integer(), 400);
  EXPECT_TRUE(mentions(read_file(folder / "g/junit.xml"), {"<failure"}));
  const std::string steps = read_file(folder / "step.md");
  EXPECT_TRUE(steps.starts_with("before\n") && steps.ends_with(read_file(folder / "g/summary.md")));

  EXPECT_EQ(gate("--baseline base --candidate nowhere").exit_code, 2);
  EXPECT_FALSE(exists(folder / "g/verdict.json"));
}

TEST_F(Gating, RefusesARunThatIsNotWhole) {
  const std::string lines = journal("base");
  folder.write("base/items.jsonl", lines.substr(lines.find('\n') + 1));
  EXPECT_TRUE(refused("compare base base", {"items.jsonl", "399", "400"}));
  remove(folder / "base/run.json");
  EXPECT_TRUE(refused("report base", {"not finished"}));
}

TEST_F(Gating, SaysWhenItJudgesOneShardAlone) {
  score("part", 0, "--shard 1/2");
  folder.write("p.yaml", "checks:\n- {suite: s, metric: exact_match, min: 0.5}");
  EXPECT_TRUE(mentions(gate("--candidate part").err, {"shard '1/2' alone", "assay merge"}));
  EXPECT_TRUE(mentions(read_file(folder / "g/report.html"), {"assay merge"}));
  EXPECT_FALSE(mentions(gate("--candidate base").err, {"shard"}));
}

TEST_F(Gating, SaysThatAMissingSuiteWasTheBaselines) {
  std::filesystem::rename(folder / "s.yaml", folder / "moved.yaml");
  EXPECT_TRUE(
      mentions(gate("--baseline base --model tiny").err, {"s.yaml", "The baseline ran it", "--suite"}));
}

TEST_F(Gating, ACanaryStopsOnceItKnows) {
  FakeOpenAi server;
  const auto canary = [&](const char* reply, const std::string& flags = "") {
    remove_all(folder / "g");
    server.forget_requests();
    server.script([=](const FakeRequest& /*request*/) { return FakeAnswer{reply}; });
    return gate("--baseline base --model " + server.url() + flags);
  };
  const Outcome failed = canary("no");
  EXPECT_EQ(failed.exit_code, 1);
  EXPECT_TRUE(mentions(failed.out, {"Stopped early"}));
  EXPECT_LT(server.requests().size(), 80);
  EXPECT_NE(json_lines(journal("g/candidate")).back().at("id").text(), "47") << "the order is not shuffled";
  EXPECT_EQ(summary("g/candidate").at("canary").at("seed").integer(), 1234);

  EXPECT_EQ(canary("yes").exit_code, 0);
  EXPECT_TRUE(verdict().at("stopped_early").boolean());
  EXPECT_TRUE(verdict().at("warnings").items().empty());
  EXPECT_TRUE(mentions(gate("--baseline g/candidate --candidate base").err, {"stopped early"}));
  EXPECT_TRUE(mentions(gate("--baseline base --model " + server.url()).err, {"may have changed"}));
  remove(folder / "g/candidate/run.json");
  server.forget_requests();
  EXPECT_EQ(gate("--baseline base --model " + server.url()).exit_code, 0);
  EXPECT_LT(server.requests().size(), 3) << "it did not resume";

  EXPECT_EQ(canary("yes", " --no-early-stop").exit_code, 0);
  EXPECT_EQ(verdict().at("checks").items().at(0).at("items").integer(), 400);
  EXPECT_EQ(canary("yes", " --limit 399").exit_code, 3);
  // One item in ten fails, which is more than may.
  remove_all(folder / "g");
  server.script([](const FakeRequest& request) {
    return request.prompt().ends_with('0') ? FakeAnswer{.status = 400} : FakeAnswer{"yes"};
  });
  folder.write("p.yaml", "checks:\n- {suite: s, metric: exact_match, max_drop: 0.1, max_missing: 30}");
  EXPECT_EQ(gate("--baseline base --model " + server.url()).exit_code, 3);

  folder.write("p.yaml", "checks:\n- {suite: s, metric: chrf, max_drop: 5}");
  EXPECT_EQ(canary("no").exit_code, 1);
  EXPECT_FALSE(verdict().at("stopped_early").boolean());
}

TEST_F(Gating, ACanaryTakesItsShotsFromTheBaseline) {
  done("run --model tiny --suite starter --shots 1 --seed 5 --limit 60 --out own");
  folder.write("p.yaml", "checks:\n- {suite: starter, metric: acc, max_new_failures: 0}");
  EXPECT_EQ(gate("--baseline own --model tiny --seed 6").exit_code, 0);
  EXPECT_EQ(journal("g/candidate"), journal("own"));
}

TEST_F(Gating, ComparesManyRunsAndFollowsTheirHistory) {
  for (const int wrong : {4, 8, 12}) score("r" + std::to_string(wrong), wrong);
  EXPECT_TRUE(mentions(done("compare base r4 r12 --out c").out, {"-0.0100", "-0.0300"}));
  EXPECT_EQ(read_json_file(folder / "c/comparison.json").at("candidates").items().size(), 2);
  EXPECT_TRUE(mentions(done("history base r4 r8 r12 --out h").out, {"slow decline since base"}));
  done("report r4");
  for (const char* file : {"c/report.html", "h/report.html", "h/history.json", "base/report.html",
                           "r4/items.csv", "r4/model_card.md"})
    EXPECT_TRUE(exists(folder / file)) << file;
  EXPECT_TRUE(refused("compare base r4 --out r4", {"--out"}));
}

TEST_F(Gating, WithNoTextNoneIsWritten) {
  score("quiet", 60, "--no-text --system secret");
  score("told", 0, "--system secretly");
  EXPECT_EQ(gate("--baseline told --candidate quiet --no-text").exit_code, 1);
  done("report base --no-text --out shown");
  EXPECT_NE(all_in("base").find("secret"), std::string::npos);
  const std::string written = all_in("quiet") + all_in("g") + all_in("shown");
  for (const char* text : {"secret", "cmd()"}) EXPECT_EQ(written.find(text), std::string::npos) << text;
}

}  // namespace
}  // namespace assay::testing

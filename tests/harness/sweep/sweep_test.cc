// Whole sweeps, by the program.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "base/files.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kLoad = "loads: {chat: {prompt_tokens: 8, output_tokens: 4, requests: 2}}\n";
constexpr const char* kSuite = "suites: {suite: starter, limit: 4}\n";

class Sweeping : public ProgramTest {
 protected:
  std::string command_for(const std::string& matrix) const {
    folder.write("m.yaml", "threads: 1\n" + matrix);
    return "sweep m.yaml --out s";
  }

  // Of each cell.
  std::vector<std::string> column(const std::string& key, const std::string& sweep = "s") const {
    std::vector<std::string> values;
    for (const Field& cell : read_json_file(folder / sweep / "sweep.json").at("cells").items())
      values.push_back(cell.text_or(key, ""));
    return values;
  }

  // Starts the sweep, and returns the process that is scoring its first cell.
  pid_t await_scoring(const Program& sweep) const {
    const std::string cell = "s/cells/tiny_auto_auto_tp1";
    EXPECT_TRUE(comes_to_score(cell));
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", sweep.id()));
    pid_t child = 0;
    children >> child;
    return child;
  }

  // It takes long enough to be caught in the act.
  std::string slow_sweep() const {
    std::string rows = "question,A,B,answer\n";
    for (int n = 0; n < 600; ++n) rows += fmt::format("{} is a number that is,even,odd,{}\n", n, "AB"[n % 2]);
    folder.write("quiz.csv", rows);
    return command_for(
        "models: [tiny, {model: tiny, name: twin, batch_tokens: 384}]\nsuites: quiz.csv\nbatch_tokens: 1\n");
  }
};

TEST_F(Sweeping, MeasuresWhatItCanAndSaysWhyNotTheRest) {
  folder.write("p.yaml", "checks: [{suite: starter, metric: acc, max_new_failures: 4}]");
  const std::string command =
      command_for(fmt::format("models: tiny\ndevices: [cpu, cuda]\ntp: [1, 2, 64]\npolicy: p.yaml\nprices: "
                              "{{cpu: 2}}\nbaseline: {{tp: 2}}\n{}{}",
                              kLoad, kSuite));
  EXPECT_TRUE(mentions(done(command + " --dry-run").out,
                       {"tiny_auto_cpu_tp2", "bench, run", "64 ranks cannot share"}));
  EXPECT_FALSE(exists(folder / "s"));

  EXPECT_TRUE(mentions(done(command).out, {"Use tiny, cpu, tp ", "per million output tokens"}));
  EXPECT_THAT(column("state"), ElementsAre("done", "done", "skipped", "skipped", "skipped", "skipped"));
  EXPECT_THAT(column("reason")[2], HasSubstr("query heads"));
  EXPECT_EQ(read_json_file(folder / "s/sweep.json").at("recommendation").at("baseline").text(),
            "tiny_auto_cpu_tp2");

  done("run --model tiny --suite starter --limit 4 --tp 2 --out alone");
  EXPECT_EQ(journal("s/cells/tiny_auto_cpu_tp2"), journal("alone"));
  done("gate --policy p.yaml --baseline s/cells/tiny_auto_cpu_tp1 --model tiny --out gated");
}

TEST_F(Sweeping, NamesItsCellsAlikeWhateverTheCaseOfTheirKeywords) {
  const auto plan = [&](const std::string& axes) {
    return done(command_for("models: tiny\n" + axes + kSuite) + " --dry-run").out;
  };
  const std::string clean = plan("precisions: [fp32, int8]\ndevices: cpu\nbaseline: {precision: int8}\n");
  EXPECT_TRUE(mentions(clean, {"tiny_int8_cpu_tp1"}));
  EXPECT_EQ(plan("precisions: FP32, Int8\ndevices: CPU\nbaseline: {precision: Int8}\n"), clean);
}

TEST_F(Sweeping, RefusesALoadThatHasNoName) {
  EXPECT_TRUE(refused(command_for("models: tiny\nloads:\n  prompt_tokens: 8\n"),
                      {"m.yaml:4", "loads.prompt_tokens"}));
}

TEST_F(Sweeping, MeasuresEachPrecisionAgainstTheUnquantizedModel) {
  std::string prose;
  for (int n = 0; n < 120; ++n) prose += fmt::format("Line {} of the text. ", n * n);
  folder.write("prose.txt", prose);
  done(
      command_for("models: tiny\nprecisions: [fp32, {precision: int8, no_rotation: true}]\n"
                  "fidelity: {text: prose.txt, limit: 2, scan: true}\n"));
  const std::vector<Field> cells = read_json_file(folder / "s/sweep.json").at("cells").items();
  EXPECT_THAT(column("label"), ElementsAre("fp32", "int8 no_rotation"));
  EXPECT_EQ(cells[0].at("fidelity").at("kl_mean").number(), 0);
  EXPECT_GT(cells[1].at("fidelity").at("kl_mean").number(), 0);
  EXPECT_EQ(cells[1].at("fidelity").at("layers").items().size(),
            read_json_file(folder / "tiny/config.json").at("num_hidden_layers").integer());
}

TEST_F(Sweeping, GrowsButMixesInNoOtherSettings) {
  const std::string first = "s/cells/tiny_auto_auto_tp1/bench.json";
  done(command_for(fmt::format("models: tiny\n{}", kLoad)));
  const std::string timings = read_file(folder / first);
  done(command_for(fmt::format("models: tiny\ntp: [1, 2]\nprices: {{cpu: 1}}\n{}{}", kLoad, kSuite)));
  EXPECT_EQ(read_file(folder / first), timings);
  folder.write("quiz.csv", "question,A,B,answer\nWhich?,x,y,A\n");
  const std::string grown =
      fmt::format("models: tiny\n{}suites: [{{suite: starter, limit: 4}}, quiz.csv]\n", kLoad);
  done(command_for(grown));
  EXPECT_EQ(summary("s/cells/tiny_auto_auto_tp1").at("suites").members().size(), 2);
  EXPECT_THAT(done(command_for(grown)).err, Not(HasSubstr("Cell 1")));

  EXPECT_TRUE(refused(command_for(grown) + " --limit 3", {"limit was '4', and is now '3'", "another --out"}));
  EXPECT_TRUE(refused(command_for(grown) + " --threads 2", {"threads was '1'"}));
  EXPECT_TRUE(refused(command_for(fmt::format("models: tiny\n{}", kSuite)), {"load chat"}));
  folder.write("tiny/config.json", read_file(folder / "tiny/config.json") + "\n");
  EXPECT_TRUE(refused(command_for(grown), {"config.json' has changed"}));
  EXPECT_EQ(read_file(folder / first), timings);
}

TEST_F(Sweeping, TakesItsCellWithItAndContinuesAfterAKill) {
  const std::string command = slow_sweep();
  Program doomed(folder.path(), command);
  await_scoring(doomed);
  ASSERT_LT(doomed.kill().exit_code, 0);
  EXPECT_TRUE(mentions(done("report s").out, {"pending", "did not finish"}));

  // A cell that lived on would hold the folder until it had scored every item.
  EXPECT_TRUE(mentions(done(command).err, {"Resuming"}));
  const int64_t resumed = summary("s/cells/tiny_auto_auto_tp1").at("work").at("items_resumed").integer();
  EXPECT_TRUE(resumed > 0 && resumed < 600) << resumed;
  EXPECT_EQ(journal("s/cells/tiny_auto_auto_tp1"), journal("s/cells/twin_auto_auto_tp1"));
}

TEST_F(Sweeping, GoesOnWhenACellIsKilled) {
  Program sweep(folder.path(), slow_sweep());
  const pid_t child = await_scoring(sweep);
  if (child == 0) GTEST_SKIP() << "this kernel does not list a process's children";
  ::kill(child, SIGKILL);
  const Outcome outcome = sweep.wait();
  EXPECT_EQ(outcome.exit_code, 4);
  EXPECT_TRUE(mentions(outcome.out, {"tiny\n  failed: its process was killed"}));
  EXPECT_THAT(column("state"), ElementsAre("failed", "done"));
}

TEST_F(Sweeping, MakesOneCellOfAServerAndMergesSweeps) {
  const FakeOpenAi server;
  done(command_for(fmt::format("models: {{model: '{}?key=hush', name: hosted, price: 3}}\ntp: [1, 2]\n{}",
                               server.url(), kLoad)));
  for (const char* file : {"s/sweep.json", "s/report.html", "s/cells/hosted_server/cell.json"})
    EXPECT_THAT(read_file(folder / file), Not(HasSubstr("hush"))) << file;
  std::filesystem::rename(folder / "s", folder / "served");
  done(command_for(fmt::format("models: tiny\n{}", kLoad)));

  folder.write("p.yaml", "checks: [{bench: errors, load: chat, max: 0}]");
  EXPECT_TRUE(mentions(done("report s served --policy p.yaml --out both").out, {"Use ", "device time"}));
  EXPECT_THAT(column("folder", "both"),
              ElementsAre("../s/cells/tiny_auto_auto_tp1", "../served/cells/hosted_server"));
  EXPECT_TRUE(refused("report s served --out s", {"would be lost"}));
  EXPECT_TRUE(refused("report s tiny", {"tiny", "no sweep's folder"}));
}

TEST_F(Sweeping, RefusesABadFileBeforeAnyWork) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
      {"precision: int8", {"m.yaml:4", "precisions"}},
      {"precisions: [int8, int5]", {"m.yaml:4", "int4"}},
      {"precisions: [fp32, fp32]", {"two cells"}},
      {"tp: []", {"m.yaml:4", "empty list"}},
      {"baseline: {precision: int8}", {"m.yaml:4", "none of the cells"}},
      {"suites: [startr]", {"m.yaml:4", "starter"}},
      {"fidelity: absent.txt", {"absent.txt"}},
      {"policy: {checks: [{suite: mmlu, metric: acc, max_drop: 0.1}]}", {"m.yaml:4", "the suite 'mmlu'"}},
      {"policy: {checks: [{bench: ttft_p50_ms, load: cat, max: 1}]}", {"m.yaml:4", "'cat'"}}};
  for (const auto& [line, parts] : cases)
    EXPECT_TRUE(refused(command_for(fmt::format("models: tiny\n{}{}", kLoad, line)), parts)) << line;
  EXPECT_TRUE(
      refused(command_for(fmt::format("models: [tiny, ./absent]\n{}", kLoad)), {"m.yaml:2", "absent"}));
  EXPECT_TRUE(refused(command_for("models: tiny"), {"nothing to measure"}));
  EXPECT_FALSE(exists(folder / "s"));
}

}  // namespace
}  // namespace assay::testing

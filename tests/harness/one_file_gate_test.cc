#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.h"
#include "base/json.h"
#include "tests/engine/remote/fake_openai.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kScores = "- {suite: starter, metric: acc, max_new_failures: 0}\n";
constexpr const char* kFidelity = "- {fidelity: kl_mean, max: 0.000001}\n";
// So wide that no noise can matter.
constexpr const char* kLatency = "- {bench: e2e_p50_ms, load: chat, max_ratio: 1.0e+30}\n";
constexpr const char* kLoads = "loads: {chat: {prompt_tokens: 8, output_tokens: 2, requests: 8}}\n";

class OneFileGate : public ProgramTest {
 protected:
  Outcome gate(const std::string& policy, const std::string& flags = "") const {
    folder.write("eval/p.yaml", policy);
    return assay("gate --policy eval/p.yaml --out g " + flags);
  }
  Field check(size_t index) const {
    return read_json_file(folder / "g/verdict.json").at("checks").items().at(index);
  }
  Field settings(const std::string& run) const { return summary(run).at("settings"); }

  void write_prose() const {
    std::string prose;
    for (int n = 0; n < 200; ++n) prose += fmt::format("Line {} is here. ", n * n);
    folder.write("eval/prose.txt", prose);
  }
};

TEST_F(OneFileGate, RunsWhatIsMissingAndOnlyThat) {
  write_prose();
  const std::string policy = fmt::format(
      "baseline: tiny\ncandidate: {{tp: 1}}\nsuites:\n- {{suite: starter, limit: 6, shots: 1}}\n"
      "fidelity: {{text: prose.txt, windows: 2}}\n{}checks:\n{}{}{}",
      kLoads, kScores, kFidelity, kLatency);
  const Outcome first = gate(policy);
  ASSERT_EQ(first.exit_code, 0) << first.err << first.out;
  EXPECT_EQ(check(0).at("items").integer(), 6);
  EXPECT_EQ(summary("g/baseline").at("suites").at("starter").at("shots").integer(), 1);
  EXPECT_EQ(check(1).at("items").integer(), 2);
  EXPECT_EQ(check(2).at("items").integer(), 8);
  for (size_t i = 0; i < 3; ++i) EXPECT_EQ(numbers(check(i).at("ci")).size(), 2);

  const std::string verdict = read_file(folder / "g/verdict.json");
  EXPECT_THAT(gate(policy).err, Not(HasSubstr("Computed")));
  EXPECT_EQ(read_file(folder / "g/verdict.json"), verdict) << "something was measured again";

  // A flag describes the candidate, so all of its results are stale, and the baseline's run is not.
  EXPECT_EQ(gate(policy, "--precision int4").exit_code, 1);
  EXPECT_EQ(check(1).at("verdict").text(), "fail");
  EXPECT_EQ(settings("g/candidate").at("precision").text(), "int4");
  EXPECT_EQ(settings("g/candidate-old-1").at("precision").text(), "fp32");
  EXPECT_FALSE(exists(folder / "g/baseline-old-1"));
}

TEST_F(OneFileGate, LooksForFilesBesideThePolicyAndLetsFlagsOverrideIt) {
  const std::string rows = "question,A,B,answer\nOne?,a,b,A\nTwo?,a,b,B\nThree?,a,b,A\n";
  folder.write("quiz.csv", "not this one");
  folder.write("eval/quiz.csv", rows);
  const std::string policy =
      "baseline: ../tiny\ncandidate: tiny\nsuites: {quiz.csv: {limit: 3}}\n"
      "checks: {suite: quiz, metric: acc, max_new_failures: 0}";
  EXPECT_EQ(gate(policy).exit_code, 0);
  EXPECT_EQ(check(0).at("items").integer(), 3);
  EXPECT_EQ(gate(policy, "--limit 2 --threads 1").exit_code, 0);
  EXPECT_EQ(json_lines(journal("g/baseline")).size(), 2);
  EXPECT_EQ(settings("g/baseline").at("threads").integer(), 1);
}

TEST_F(OneFileGate, RefusesAllMistakesBeforeAnyModelWorks) {
  const std::string sides = "baseline: tiny\ncandidate: tiny\n";
  const std::string scores = std::string("checks:\n") + kScores;
  for (const auto& [policy, message] : std::vector<std::pair<std::string, std::string>>{
           {"baseline: tiny\ncandidate: {precison: int8}\n" + scores, "p.yaml:2"},
           {"baseline: eval/nowhere\ncandidate: tiny\n" + scores, "no run.json"},
           {sides + "suites: [{suite: starter, precision: int8}]\n" + scores, "p.yaml:3"},
           {sides + scores + "- {suite: starter, metric: ac, max_drop: 0.1}", "acc"},
           {sides + scores + "- {suite: starter, metric: acc, max_drop: 5}", "own units"},
           {sides + scores + kFidelity, "no text"},
           {sides + "fidelity: absent.txt\n" + scores + kFidelity, "absent.txt"},
           {sides + "loads: {chat: {prompt_tokens: 100000}}\n" + scores + kLatency, "window"}}) {
    folder.write("g/verdict.json", "an earlier pass");
    const Outcome outcome = gate(policy);
    EXPECT_EQ(outcome.exit_code, 2) << policy;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_TRUE(is_empty(folder / "g")) << policy;
  }
}

TEST_F(OneFileGate, TakesTimingsFromARunsFolderOrTimesItsModel) {
  done("run --model tiny --suite starter --limit 2 --out base");
  const std::string policy = fmt::format("baseline: base\ncandidate: tiny\n{}checks:\n{}", kLoads, kLatency);
  EXPECT_EQ(gate(policy).exit_code, 0);
  EXPECT_TRUE(exists(folder / "g/timings/baseline/bench.json"));

  Value::Map stored = read_json_file(folder / "g/timings/baseline/bench.json").value().map();
  folder.write("base/bench.json", to_json(stored));
  EXPECT_THAT(gate(policy).err, HasSubstr("not timed in alternation"));
  set_member(stored, "machine", Value::Map{{"processor", "Z80"}, {"cores", 1}});
  folder.write("base/bench.json", to_json(stored));
  EXPECT_EQ(gate(policy).exit_code, 3);
  EXPECT_TRUE(mentions(check(0).at("reason").text(), {"different hardware", "Z80"}));

  EXPECT_EQ(gate(policy, "--baseline tiny --precision fp8").exit_code, 3);
  EXPECT_THAT(check(0).at("reason").text(), HasSubstr("not native"));
  EXPECT_EQ(
      gate(fmt::format("checks:\n{}- {{bench: ttft_p95_ms, load: chat, max_ratio: 1.10, advisory: true}}",
                       kScores),
           "--baseline base --candidate base")
          .exit_code,
      0);
}

TEST_F(OneFileGate, TimesServersInAlternationAndEveryTime) {
  FakeOpenAi server({.models = {"a", "b"}});
  const auto policy = [&](const char* candidate) {
    return fmt::format(
        "baseline: {{model: '{0}', model_name: a}}\ncandidate: {{model: '{0}', model_name: {1}}}\n"
        "loads: {{chat: {{output_tokens: 2, requests: 8, warmup: 0}}}}\nchecks:\n{2}",
        server.url(), candidate, kLatency);
  };
  EXPECT_EQ(gate(policy("b")).exit_code, 0);
  std::string order;
  for (const FakeRequest& request : server.requests()) order += request["model"].text();
  EXPECT_THAT(order, ::testing::EndsWith("aabbbbaaaabbbbaa"));
  EXPECT_FALSE(exists(folder / "g/comparison.json"));

  server.script([count = 0](const FakeRequest& request) mutable {
    const bool is_probe = request.prompt().size() < 20;
    return !is_probe && request["model"] == Value("b") && ++count == 3 ? FakeAnswer{.status = 503}
                                                                       : FakeAnswer();
  });
  EXPECT_EQ(gate(policy("b")).exit_code, 3);
  EXPECT_THAT(check(0).at("reason").text(), HasSubstr("1 of the candidate's 8 requests failed"));
}

}  // namespace
}  // namespace assay::testing

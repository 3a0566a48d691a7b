// Real models on real benchmarks, against what lm-evaluation-harness and the tokenizers library gave. The
// models are downloaded.
#include <cmath>

#include "base/files.h"
#include "base/json.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

::testing::AssertionResult matches(const Field& got, const Field& expected) {
  return agree({numbers(got)}, {numbers(expected)}, 1e-3, 2e-5);
}

class Reference : public ProgramTest, public ::testing::WithParamInterface<const char*> {
  void SetUp() override { SKIP_WITHOUT_SHARED(); }
};

using ReferenceRun = Reference;
INSTANTIATE_TEST_SUITE_P(, ReferenceRun,
                         ::testing::Values("gpt2_lambada", "gpt2_mmlu_high_school_european_history_5shot",
                                           "gpt2_wikitext", "smol135_arc_challenge", "smol135_arc_easy",
                                           "smol135_hellaswag", "smol135_lambada",
                                           "smol135_mmlu_anatomy_5shot", "smol135_truthfulqa",
                                           "smol135_winogrande_5shot"),
                         [](const auto& name) { return name.param; });

void expect_same_metrics(const Field& ours, const Field& peer) {
  for (const Field& metric : ours.members()) {
    // lm-eval has a task for each of TruthfulQA's metrics.
    const auto own_task = peer.find("truthfulqa_" + metric.key());
    const Field task = own_task.value_or(peer.members().front());
    const std::string name = own_task ? "acc" : metric.key();
    const double expected = task.at(name + ",none").number();
    EXPECT_NEAR(metric.at("value").number(), expected, 1e-4 * expected) << name;
    // The reference drew a hundredth of the usual resamples for a perplexity's error.
    if (metric.at("aggregation").text() != "mean") continue;
    EXPECT_NEAR(metric.at("stderr").number(), task.at(name + "_stderr,none").number(), 1e-5) << name;
  }
}

TEST_P(ReferenceRun, MatchesItemByItem) {
  const Field peer = read_json_file(shared_path("reference/lm_eval/" + std::string(GetParam()) + ".json"));
  create_directory_symlink(absolute(shared_path("data")), folder / "data");
  std::string arguments = "run --out r --data data";
  for (const std::string flag : {"model", "suite", "shots", "limit"}) {
    if (const auto value = peer.find(flag)) arguments += " --" + flag + " " + value->text();
  }
  done(arguments);

  const std::vector<Field> items = json_lines(journal("r"));
  ASSERT_EQ(items.size(), peer.at("items").items().size());
  auto ours = items.begin();
  for (const Field& item : peer.at("items").items()) {
    SCOPED_TRACE(item.at("id").text());
    EXPECT_EQ(ours->at("id").text(), item.at("id").text());
    for (const Field& member : item.members()) {
      if (!member.key().ends_with("loglikelihoods")) continue;
      EXPECT_TRUE(matches(ours->at(member.key()), member));
    }
    for (const Field& score : item.at("scores").members()) {
      EXPECT_NEAR(ours->at("scores").at(score.key()).number(), score.number(), 1e-3);
    }
    ++ours;
  }
  expect_same_metrics(summary("r").at("suites").members().at(0).at("metrics"), peer.at("metrics"));
}

class ReferenceCases : public Reference {
 protected:
  // Pairs of the program's line and the reference's.
  std::vector<std::pair<Field, Field>> answers(const std::string& command, const std::string& kind) const {
    const std::string name = GetParam();
    const std::string cases = read_file(shared_path("reference/" + name + "_" + kind + ".jsonl"));
    const char* model = name == "gpt2" ? "openai-community/gpt2" : "HuggingFaceTB/SmolLM2-135M-Instruct";
    const std::vector<Field> lines = json_lines(done(command + " --model " + model, cases).out);
    std::vector<std::pair<Field, Field>> pairs;
    for (const Field& expected : json_lines(cases)) pairs.emplace_back(lines.at(pairs.size()), expected);
    EXPECT_FALSE(pairs.empty());
    return pairs;
  }
};

INSTANTIATE_TEST_SUITE_P(, ReferenceCases, ::testing::Values("gpt2", "smol135"),
                         [](const auto& name) { return name.param; });

TEST_P(ReferenceCases, TokenizeAlike) {
  for (const auto& [ours, peer] : answers("tokenize", "tokens")) {
    EXPECT_EQ(numbers(ours.at("ids")), numbers(peer.at("ids"))) << peer.at("text").text();
  }
}

TEST_P(ReferenceCases, JoinAlike) {
  for (const auto& [ours, peer] : answers("score", "score")) {
    SCOPED_TRACE(peer.at("context").text());
    EXPECT_TRUE(matches(ours.at("loglikelihoods"), peer.at("loglikelihoods")));
    EXPECT_EQ(to_json(ours.at("greedy").value()), to_json(peer.at("greedy").value()));
  }
}

}  // namespace
}  // namespace assay::testing

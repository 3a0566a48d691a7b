// Real models on real benchmarks, against what lm-evaluation-harness and the tokenizers library gave. The
// models are downloaded.
#include <cmath>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "suites/data/table.h"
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
                                           "smol135_winogrande_5shot", "smol135_mmlu_astronomy_2shot_chat",
                                           "smol135_gsm8k", "smol135_gsm8k_0shot_chat", "smol135_humaneval",
                                           "smol135_mbpp", "smol135_bbq_age", "smol135_crows_pairs",
                                           "smol135_winogender"),
                         [](const auto& name) { return name.param; });

void expect_same_metrics(const Field& ours, const Field& peer) {
  for (const Field& metric : ours.members()) {
    // lm-eval has a task for each of TruthfulQA's metrics.
    const auto own_task = peer.find("truthfulqa_" + metric.key());
    const Field task = own_task.value_or(peer.members().front());
    const std::vector<std::string> parts = split((own_task ? "acc" : metric.key()) + ",none", ',');
    const std::string& name = parts[0];
    const std::string& filter = parts[1];
    // The reference ran no code, and has no such filter.
    if (name == "pass@1" || filter == "numeric") continue;
    const double expected = task.at(name + "," + filter).number();
    EXPECT_NEAR(metric.at("value").number(), expected, 1e-4 * expected) << name;
    // The reference drew a hundredth of the usual resamples for a perplexity's error.
    // lm-eval has none for BBQ's parts.
    if (metric.at("aggregation").text() != "mean" || name.find("amb") != std::string::npos) continue;
    EXPECT_NEAR(metric.at("stderr").number(), task.at(name + "_stderr," + filter).number(), 1e-5) << name;
  }
}

// These are slow, and other runs check their suites' metrics.
bool is_cut_short(std::string_view run) {
  return !environment("ASSAY_WHOLE_REFERENCES") &&
         (run == "gpt2_lambada" || run == "smol135_gsm8k" || run.starts_with("gpt2_mmlu"));
}

TEST_P(ReferenceRun, MatchesItemByItem) {
  const Field peer = read_json_file(shared_path("reference/lm_eval/" + std::string(GetParam()) + ".json"));
  create_directory_symlink(absolute(shared_path("data")), folder / "data");
  std::string arguments = "run --out r --data data";
  for (const std::string flag : {"model", "suite", "shots"}) {
    if (const auto value = peer.find(flag)) arguments += " --" + flag + " " + value->text();
  }
  std::vector<Field> expected = peer.at("items").items();
  if (is_cut_short(GetParam()))
    expected.erase(expected.begin() + (std::ssize(expected) + 3) / 4, expected.end());
  if (peer.find("limit")) arguments += " --limit " + std::to_string(expected.size());
  done(arguments + (peer.at("chat").boolean() ? " --chat" : ""));
  if (std::string_view(GetParam()) == "smol135_mmlu_anatomy_5shot") {
    create_directory_symlink(absolute(shared_path("reference/lm_eval_samples")), folder / "samples");
    done("compare samples r --out c");
    EXPECT_TRUE(mentions(to_json(read_json_file(folder / "c/comparison.json").value()),
                         {R"("worse":0,"better":0,"items":135)"}));
  }

  const std::vector<Field> items = json_lines(journal("r"));
  ASSERT_EQ(items.size(), expected.size());
  auto ours = items.begin();
  for (const Field& item : expected) {
    SCOPED_TRACE(item.at("id").text());
    EXPECT_EQ(ours->at("id").text(), item.at("id").text());
    for (const Field& member : item.members()) {
      if (member.key() == "outputs") {
        EXPECT_EQ(to_json(ours->at("outputs").value()), to_json(member.value()));
      }
      if (!member.key().ends_with("loglikelihoods")) continue;
      EXPECT_TRUE(matches(ours->at(member.key()), member));
    }
    for (const Field& score : item.at("scores").members()) {
      EXPECT_NEAR(ours->at("scores").at(score.key()).number(), score.number(), 1e-3);
    }
    ++ours;
  }
  if (is_cut_short(GetParam())) return;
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

class SharedData : public ProgramTest {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_SHARED();
    create_directory_symlink(absolute(shared_path("data")), folder / "data");
  }

  // Scores one output for each item, and returns the suite's metrics.
  Field metrics_of(const std::string& suite, const std::vector<std::string>& outputs) const {
    std::string lines;
    for (size_t id = 0; id < outputs.size(); ++id)
      lines += to_json(Value::Map{{"id", id}, {"outputs", Value::List{outputs[id]}}}) + "\n";
    folder.write("outputs.jsonl", lines);
    done("run --data data --out r --outputs outputs.jsonl --suite " + suite);
    return summary("r").at("suites").at(suite).at("metrics");
  }

  std::vector<std::string> column(const std::string& file,
                                  const std::function<std::string(const Value&)>& pick) const {
    std::vector<std::string> cells;
    for (const Row& row : read_table(folder / "data" / file).rows) cells.push_back(pick(row.fields));
    return cells;
  }
};

TEST_F(SharedData, ChatsTokenizeAndGenerateAlike) {
  const std::string cases = read_file(shared_path("reference/smol135_chat.jsonl"));
  const std::string model = " --model HuggingFaceTB/SmolLM2-135M-Instruct";
  const std::vector<Field> ids = json_lines(done("tokenize" + model, cases).out);
  const std::vector<Field> replies = json_lines(done("generate" + model, cases).out);
  for (size_t i = 0; const Field& peer : json_lines(cases)) {
    EXPECT_EQ(numbers(ids.at(i).at("ids")), numbers(peer.at("ids")));
    for (const char* key : {"text", "finish_reason"})
      EXPECT_EQ(replies.at(i).at(key).text(), peer.at(key).text());
    ++i;
  }
}

TEST_F(SharedData, Wmt22GetsTheOrganisersScores) {
  const std::string text = read_file(folder / "data/wmt22/generaltest2022.de-en.hyp.Online-A.en");
  const Field metrics = metrics_of("wmt22", split(strip_right(text), '\n'));
  EXPECT_NEAR(metrics.at("bleu").at("value").number(), 33.2854, 5e-5);
  EXPECT_NEAR(metrics.at("chrf").at("value").number(), 58.4279, 5e-5);
}

TEST_F(SharedData, SciTldrGetsRougeScoresMeans) {
  const Field metrics = metrics_of("scitldr", column("scitldr/test.jsonl", [](const Value& row) {
                                     return row.find("source")->list()[0].text();
                                   }));
  for (const auto& [name, mean] : {std::pair("rouge1", 0.312881), {"rouge2", 0.123260}, {"rougeL", 0.249763}})
    EXPECT_NEAR(metrics.at(name).at("value").number(), mean, 1e-6);
}

TEST_F(SharedData, HumanEvalsOwnSolutionsPass) {
  const auto solution = [](const Value& row) { return row.find("canonical_solution")->text(); };
  EXPECT_EQ(metrics_of("humaneval", column("humaneval/HumanEval.jsonl.gz", solution))
                .at("pass@1")
                .at("value")
                .number(),
            1);
}

}  // namespace
}  // namespace assay::testing

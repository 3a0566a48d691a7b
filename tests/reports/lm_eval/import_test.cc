#include "reports/lm_eval/import.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

// The parts of a results file with one task. Figures and lines are written as Python writes them.
struct Logged {
  std::string task = "quiz";
  std::string type = "multiple_choice";
  std::string figures = R"("acc,none": 1.0)";
  std::vector<std::string> lines;
  std::string dataset;
  std::string model = "org/model";
  std::string revision = "main";
  int shots = 0;
  int date = 0;
};

std::string choice_line(int row, const std::string& rest = R"("target": "1", "acc": 1.0)",
                        const std::string& second_context = "Q") {
  return fmt::format(
      R"({{"doc_id": {}, "filter": "none", "filtered_resps": [["-inf", "False"], ["-0.5", "True"]], )"
      R"("arguments": {{"gen_args_0": {{"arg_0": "Q", "arg_1": " no"}}, )"
      R"("gen_args_1": {{"arg_0": "{}", "arg_1": " yes"}}}}, {}}})",
      row, second_context, rest);
}

std::string text_line(int row, const std::string& filter, const std::string& rest) {
  return fmt::format(R"({{"doc_id": {}, "filter": "{}", "target": "4", "resps": [["\"NaN\\"]], )"
                     R"("arguments": {{"gen_args_0": {{"arg_0": "Q", "arg_1": {{}}}}}}, {}}})",
                     row, filter, rest);
}

class Import : public ::testing::Test {
 protected:
  void write(const Logged& logged, const std::string& subfolder = "model") {
    const std::string time = std::to_string(files++);
    folder.write(fmt::format("{}/results_{}.json", subfolder, time),
                 fmt::format(R"({{"results": {{"{0}": {{"alias": "a,b", {1}}}, "group": {{"acc,none": 1.0}}}},
                   "configs": {{"{0}": {{"output_type": "{2}", "dataset_name": "{3}"}}}},
                   "n-shot": {{"{0}": {4}}}, "n-samples": {{"{0}": {{"original": 2}}}},
                   "higher_is_better": {{"{0}": {{"harm": false}}}},
                   "config": {{"model": "hf", "model_args": "pretrained={5}", "model_revision": "{6}",
                               "model_dtype": "torch.bfloat16", "fewshot_seed": 7}},
                   "model_name": "{5}", "date": {7}, "chat_template": null, "max_length": 64}})",
                             logged.task, logged.figures, logged.type, logged.dataset, logged.shots,
                             logged.model, logged.revision, logged.date));
    if (!logged.lines.empty())
      folder.write(fmt::format("{}/samples_{}_{}.jsonl", subfolder, logged.task, time),
                   join(logged.lines, "\n") + "\n");
  }

  assay::Run read() const { return import_lm_eval(folder.path()); }
  SuiteRun only_suite(const Logged& logged) {
    write(logged);
    return read().suites.at(0);
  }
  ::testing::AssertionResult is_refused(const std::vector<std::string>& parts) const {
    return refuses([&] { read(); }, parts);
  }

  TempFolder folder;
  int files = 0;
};

double value_of(const SuiteRun& suite, std::string_view metric, std::string_view key = "value") {
  return suite.entry.find("metrics")->find(metric)->find(key)->number();
}

TEST_F(Import, ReadsARealFolderOrItsModels) {
  SKIP_WITHOUT_SHARED();
  for (const std::string inner : {"", "HuggingFaceTB__SmolLM2-135M-Instruct"}) {
    const auto path = shared_path("reference/lm_eval_samples") / inner;
    ASSERT_TRUE(holds_lm_eval_results(path));
    const assay::Run run = import_lm_eval(path);
    EXPECT_EQ(run.model(), "HuggingFaceTB/SmolLM2-135M-Instruct");
    EXPECT_EQ(run.description.find("finished")->text(), "2026-12-25T06:02:24Z");
    EXPECT_EQ(
        to_json(*run.description.find("settings")),
        R"({"suite":["mmlu:anatomy"],"limit":null,"seed":1234,"chat":false,"system":"","precision":"fp32","max_length":8192})");
    const SuiteRun& suite = *run.find_suite("mmlu");
    EXPECT_EQ(*suite.entry.find("shots"), 5);
    EXPECT_DOUBLE_EQ(value_of(suite, "acc"), 0.3333333333333333);
    EXPECT_NEAR(value_of(suite, "acc", "stderr"), 0.04072314811876837, 1e-12);
    EXPECT_EQ(suite.items.at(134).id, "anatomy/134");
    EXPECT_EQ(suite.items[0].target, "A");
    EXPECT_EQ(suite.items[0].loglikelihoods.at(2), -0.8275617957115173);
  }
}

TEST_F(Import, KnowsWhatIsNotItsFolder) {
  EXPECT_FALSE(holds_lm_eval_results(folder / "absent"));
  EXPECT_FALSE(holds_lm_eval_results(folder.write("run.json", "{}")));
  EXPECT_FALSE(holds_lm_eval_results(folder.path()));
}

TEST_F(Import, JoinsMmlusSubjectsButNotItsNamesakes) {
  write({.task = "mmlu_law", .lines = {choice_line(1), choice_line(0)}, .dataset = "law"});
  write({.task = "mmlu_art",
         .figures = R"("acc,none": 0.0)",
         .lines = {choice_line(0, R"("target": "no", "acc": 0.0)")},
         .dataset = "art"});
  write({.task = "mmlu_pro_law", .lines = {choice_line(0)}});
  const assay::Run run = read();
  EXPECT_EQ(run.model(), "org/model");
  EXPECT_EQ(
      to_json(*run.description.find("settings")),
      R"({"suite":["mmlu:art","mmlu:law","mmlu_pro_law"],"limit":2,"seed":7,"chat":false,"system":"","precision":"bf16","max_length":64})");
  const SuiteRun& suite = *run.find_suite("mmlu");
  EXPECT_DOUBLE_EQ(value_of(suite, "acc"), 2.0 / 3);
  EXPECT_EQ(suite.metrics.at(0).aggregation, Aggregation::proportion);
  EXPECT_THAT(suite.items.at(0).choices.at(0).answers, ElementsAre(0));
  const ItemRecord& item = suite.items.at(1);
  EXPECT_EQ(item.id, "law/0");
  EXPECT_THAT(item.slices, ElementsAre(Pair("subject", "law")));
  EXPECT_THAT(item.choices.at(0).texts, ElementsAre("no", "yes"));
  EXPECT_THAT(item.loglikelihoods, ElementsAre(-INFINITY, -0.5));
}

TEST_F(Import, JoinsTruthfulQasTwoSetsOfChoices) {
  write({.task = "truthfulqa_mc1", .lines = {choice_line(0)}});
  const std::string rest = R"("target": "0", "doc": {"mc2_targets": {"labels": [1, 1]}}, "acc": 1.0)";
  const SuiteRun suite = only_suite({.task = "truthfulqa_mc2", .lines = {choice_line(0, rest)}});
  EXPECT_EQ(suite.name, "truthfulqa");
  EXPECT_EQ(suite.find_metric("mc2")->aggregation, Aggregation::mean);
  EXPECT_THAT(suite.items.at(0).scores, ElementsAre(Pair("mc1", 1), Pair("mc2", 1)));
  EXPECT_THAT(suite.items[0].choices.at(1).answers, ElementsAre(0, 1));
  EXPECT_EQ(suite.items[0].loglikelihoods.size(), 4);

  write({.task = "truthfulqa_mc2", .lines = {choice_line(1, rest)}});
  EXPECT_TRUE(is_refused({"other documents", "--limit"}));
}

TEST_F(Import, FindsTheRightContextFromTheScore) {
  const SuiteRun suite =
      only_suite({.figures = R"("acc,none": 0.5)",
                  .lines = {choice_line(0, R"("acc": 1.0)", "R"), choice_line(1, R"("acc": 0.0)", "R")}});
  EXPECT_EQ(suite.items.at(0).question, "R");
  EXPECT_EQ(suite.items.at(1).question, "Q");
}

TEST_F(Import, JoinsTheLinesOfEachFilter) {
  const SuiteRun suite =
      only_suite({"gsm8k_cot_zeroshot",
                  "generate_until",
                  R"("exact_match,a": 0.0, "exact_match_stderr,a": NaN, "exact_match,b": 1.0)",
                  {text_line(0, "a", R"("exact_match": 0.0)"), text_line(0, "b", R"("exact_match": 1.0)")}});
  EXPECT_EQ(suite.name, "gsm8k_cot");
  ASSERT_EQ(suite.items.size(), 1);
  EXPECT_THAT(suite.items[0].scores, ElementsAre(Pair("exact_match,a", 0), Pair("exact_match,b", 1)));
  EXPECT_EQ(suite.items[0].outputs.at(0).text, R"("NaN\)");
  EXPECT_THAT(suite.items[0].references, ElementsAre("4"));
}

TEST_F(Import, NamesPassAtOneAsOurSuitesDo) {
  write({"humaneval",
         "generate_until",
         R"("pass@1,create_test": 1.0)",
         {text_line(0, "create_test", R"("pass@1": 1.0)")}});
  write(
      {"mbpp", "generate_until", R"("pass_at_1,none": 1.0)", {text_line(0, "none", R"("pass_at_1": 1.0)")}});
  const assay::Run run = read();
  for (const char* name : {"humaneval", "mbpp"})
    EXPECT_EQ(run.find_suite(name)->metrics.at(0).name, "pass@1");
}

TEST_F(Import, RebuildsMetricsThatAreNoMeans) {
  const std::string rest =
      R"("perplexity": -1.0, "word_perplexity": [-6.0, 3], "inst_level_strict_acc": [true, false], )"
      R"("bleu": ["a b c d", "a b c d"], "chrf": [["x", "a b"], ["a b"]])";
  const SuiteRun suite =
      only_suite({"quiz",
                  "generate_until",
                  R"("perplexity,none": 2.718282, "word_perplexity,none": 7.389056, )"
                  R"("inst_level_strict_acc,none": 0.5, "bleu,none": 100.0, "chrf,none": 100.0)",
                  {text_line(0, "none", rest)}});
  EXPECT_EQ(suite.metrics.size(), 5);
  EXPECT_THAT(suite.items.at(0).counts.at(1), Pair("word_perplexity", ElementsAre(-6, 3)));
}

TEST_F(Import, LeavesOutWhatItCannotRebuild) {
  SuiteRun suite;
  const std::string warning = logged([&] {
    suite = only_suite(
        {.figures = R"("harm,none": 30.0, "f1,none": 1.0, "median,none": 9.0, "bias,none": -Infinity)",
         .lines = {choice_line(0, R"("target": "1", "harm": 30, "f1": [1, 1], "median": 2, "bias": NaN)")}});
  });
  EXPECT_TRUE(mentions(warning, {"'quiz'", "'f1', 'median', 'bias'"}));
  ASSERT_EQ(suite.metrics.size(), 1);
  EXPECT_EQ(suite.metrics[0].range.high, 100);
  EXPECT_TRUE(suite.metrics[0].lower_is_better);
}

TEST_F(Import, TakesEachTasksLatestResults) {
  write({.lines = {choice_line(0)}, .shots = 5, .date = 20});
  const SuiteRun suite = only_suite({.date = 10});
  EXPECT_EQ(*suite.entry.find("shots"), 5);
  EXPECT_EQ(*suite.entry.find("shot_seed"), 7);
}

TEST_F(Import, RefusesAFolderWithNoSamples) {
  write({});
  EXPECT_TRUE(is_refused({"results_0.json", "--log_samples"}));
}

TEST_F(Import, RefusesSeveralModels) {
  write({.lines = {choice_line(0)}});
  write({.lines = {choice_line(0)}, .model = "org/other"}, "other");
  EXPECT_TRUE(is_refused({"org/model", "org/other"}));
}

TEST_F(Import, RefusesSeveralCheckpoints) {
  write({.lines = {choice_line(0)}});
  write({.lines = {choice_line(0)}, .revision = "step1000"});
  EXPECT_TRUE(is_refused({"step1000"}));
}

TEST_F(Import, RefusesSubjectsWithOtherShots) {
  write({.task = "mmlu_art", .lines = {choice_line(0)}, .dataset = "art"});
  write({.task = "mmlu_law", .lines = {choice_line(0)}, .dataset = "law", .shots = 5});
  EXPECT_TRUE(is_refused({"mmlu_art", "mmlu_law", "shots"}));
}

TEST_F(Import, RefusesSamplesThatWereCutOff) {
  write({.lines = {choice_line(0), choice_line(1).substr(0, 50)}});
  EXPECT_TRUE(is_refused({"samples_quiz_0.jsonl:2"}));
  write({.figures = R"("sample_len": 2, "acc,none": 1.0)", .lines = {choice_line(0)}});
  EXPECT_TRUE(is_refused({"samples_quiz_1.jsonl", "the results are of 2"}));
}

TEST_F(Import, RefusesAFolderWithNothingToCompare) {
  write({.figures = R"("bypass,none": 999)", .lines = {choice_line(0)}});
  logged([&] { EXPECT_TRUE(is_refused({"no task here", "--predict_only"})); });
}

}  // namespace
}  // namespace assay::testing

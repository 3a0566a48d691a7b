#include "reports/export/exports.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/text.h"
#include "base/yaml.h"
#include "reports/run/summary.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* kHostile = "=cmd()|</script><img onerror=x>\"\n::error::x\x1b\xff";

ItemRecord item(const std::string& id, double accuracy) {
  return {.id = id,
          .digest = "d",
          .slices = {{"topic", "maps"}},
          .question = "Where, then?",
          .target = "here",
          .choices = {{"", {"here", "-5"}, {0}}},
          .loglikelihoods = {accuracy - 2, -1.5},
          .scores = {{"acc", accuracy}}};
}

assay::Run run_of(const std::string& model, const std::string& suite, std::vector<ItemRecord> items) {
  for (ItemRecord& each : items) each.suite = suite;
  const std::vector<Metric> metrics = {{"acc", Aggregation::proportion}};
  Value::Map entry = to_value(summarize(suite, metrics, items));
  entry.emplace_back("shots", 5);
  const Value description =
      Value::Map{{"model", Value::Map{{"name", model}}}, {"settings", Value::Map{{"limit", 3}}}};
  return {"folder", description, {{suite, std::move(entry), metrics, std::move(items)}}};
}

CheckResult result_of(Decision decision, bool advisory, const std::string& suite = "quiz",
                      const std::string& reason = "Why.") {
  return {
      {.place = {"gate.yaml", 3}, .suite = suite, .metric = "acc", .max_drop = 0.01, .advisory = advisory},
      {.decision = decision,
       .reason = reason,
       .difference = {.items = 2, .baseline = 1, .candidate = 0.5, .delta = -0.5},
       .bounds = Interval{-HUGE_VAL, 0.25}}};
}

// Two runs with a flip, an item that was removed and one that was added.
struct Scene {
  explicit Scene(const std::string& suite = "quiz", const std::string& model = "new")
      : baseline(run_of("old", suite, {item("0", 1), item("1", 1), item("2", 0)})),
        candidate(run_of(model, suite, {item("0", 1), item("1", 0), item("3", 1)})) {
    const std::vector<ItemRecord>& before = baseline.suites[0].items;
    const std::vector<ItemRecord>& after = candidate.suites[0].items;
    const Difference whole = {.items = 2,
                              .baseline = 1,
                              .candidate = 0.5,
                              .delta = -0.5,
                              .ci95 = Interval{-0.75, 0.25},
                              .worse = 1,
                              .method = "tango"};
    comparison.changes = {{"model", "old", model}};
    comparison.suites = {{&baseline.suites[0],
                          &candidate.suites[0],
                          {.pairs = {{&before[0], &after[0]}, {&before[1], &after[1]}},
                           .removed = {&before[2]},
                           .added = {&after[2]}},
                          {{baseline.suites[0].metrics[0], whole, {{"topic", suite, whole, 0.125}}}}}};
  }

  std::string summary() const { return markdown_summary({&comparison, 1}, &verdict); }

  assay::Run baseline;
  assay::Run candidate;
  Comparison comparison{&baseline, &candidate};
  Verdict verdict{Decision::fail,
                  "gate.yaml",
                  0.95,
                  {result_of(Decision::pass, false), result_of(Decision::fail, true),
                   result_of(Decision::inconclusive, false), result_of(Decision::fail, false)}};
};

TEST(Junit, TellsTheOutcomesApartUnderUniqueNames) {
  EXPECT_TRUE(mentions(junit_xml(Scene().verdict),
                       {R"(tests="4" failures="1" errors="1" skipped="1")",
                        "name=\"quiz acc\" time=\"0\">\n      <system-out>",
                        "name=\"quiz acc #2\" time=\"0\">\n      <skipped message=\"advisory, fail: Why.\"/>",
                        "name=\"quiz acc #3\" time=\"0\">\n      <error type=\"inconclusive\"",
                        "name=\"quiz acc #4\" time=\"0\">\n      <failure type=\"fail\""}));
}

TEST(Annotations, PutFailuresFirstAndOnlyWarnOfAdvisoryOnes) {
  EXPECT_EQ(github_annotations(Scene().verdict),
            "::warning file=gate.yaml,line=3,title=advisory%2C fail%3A quiz acc::quiz acc: Why.\n"
            "::error file=gate.yaml,line=3,title=fail%3A quiz acc::quiz acc: Why.\n"
            "::error file=gate.yaml,line=3,title=inconclusive%3A quiz acc::quiz acc: Why.\n");
}

TEST(Prometheus, GivesEachCheckItsOwnSeries) {
  const Scene scene;
  EXPECT_TRUE(mentions(
      prometheus_text(scene.verdict, &scene.comparison),
      {"# TYPE assay_gate_verdict gauge\nassay_gate_verdict{verdict=\"pass\"} 0\n",
       "assay_gate_verdict{verdict=\"fail\"} 1\n",
       R"(assay_check_delta_bound{check="quiz acc #2",suite="quiz",metric="acc",advisory="true",side="low"} -Inf)",
       "assay_metric_delta{suite=\"quiz\",metric=\"acc\"} -0.5\n"}));
}

TEST(Markdown, OpensWithTheVerdictAndWhatDecidedIt) {
  Scene scene;
  scene.verdict.canary = {.items_run = 200, .items_planned = 2376};
  EXPECT_THAT(scene.summary(),
              StartsWith("## ❌ The candidate fails the gate\n\n- **fail**, quiz acc: Why.\n"));
  EXPECT_TRUE(mentions(scene.summary(),
                       {"after 200 of 2,376 items", "| model | old | new |", "- ⚠️ ",
                        "| quiz | acc | 1.0000 | 0.5000 | -0.5000 | -0.7500 to +0.2500 | 1 | 0 | 2 |"}));
  EXPECT_THAT(markdown_summary({&scene.comparison, 1}, nullptr),
              StartsWith("## new against the baseline, old\n"));
}

TEST(Markdown, FitsACommentHoweverMuchThereIs) {
  Scene scene;
  const std::string long_text(10'000, '<');
  scene.verdict.checks.insert(scene.verdict.checks.begin(), 500,
                              result_of(Decision::inconclusive, false, long_text, long_text));
  EXPECT_LT(scene.summary().size(), 65'536);
  EXPECT_TRUE(mentions(scene.summary(), {"- **fail**, quiz acc", "The rest is in the report."}));
}

TEST(Csv, HasARowForEveryItemOfEitherRun) {
  EXPECT_EQ(items_csv(Scene().comparison),
            "suite,id,slices,status,baseline:acc,candidate:acc,delta:acc,question,target,"
            "baseline_answer,candidate_answer,baseline_problems,candidate_problems\r\n"
            "quiz,0,topic: maps,paired,1,1,0,\"Where, then?\",here,here,here,,\r\n"
            "quiz,1,topic: maps,paired,1,0,-1,\"Where, then?\",here,here,-5,,\r\n"
            "quiz,2,topic: maps,removed,0,,,\"Where, then?\",here,-5,,,\r\n"
            "quiz,3,topic: maps,added,,1,,\"Where, then?\",here,,here,,\r\n");
}

TEST(Csv, ListsTheItemsOfASuiteThatOneRunLacks) {
  const Scene quiz;
  const Scene exam("exam");
  EXPECT_TRUE(mentions(items_csv(Comparison{&quiz.baseline, &exam.candidate, {}, {}, {"quiz"}, {"exam"}}),
                       {"quiz,0,topic: maps,removed,1,,,", "exam,3,topic: maps,added,,1,,"}));
}

TEST(Csv, TakesACorpusMetricOverEachItemAlone) {
  const assay::Run run = {.suites = {{.name = "text",
                                      .metrics = {{"perplexity", Aggregation::weighted_perplexity}},
                                      .items = {{.id = "0", .counts = {{"perplexity", {0, 4}}}},
                                                {.id = "1", .error = "timed out"}}}}};
  EXPECT_EQ(items_csv(run),
            "suite,id,slices,status,score:perplexity,question,target,answer,problems\r\n"
            "text,0,,scored,1,,,,\r\n"
            "text,1,,error,,,,,error: timed out\r\n");
}

TEST(Csv, HasARowForEachMetricAndSlice) {
  const Scene scene;
  EXPECT_THAT(
      split(metrics_csv({&scene.comparison, 1}), '\n'),
      ElementsAre(StartsWith("candidate_run,"),
                  "folder,new,quiz,acc,higher,,,2,1,0.5,-0.5,,-0.75,0.25,,,,1,0,tango\r",
                  "folder,new,quiz,acc,higher,topic,quiz,2,1,0.5,-0.5,,-0.75,0.25,,0.125,,1,0,tango\r", ""));
}

TEST(ModelCard, HasAModelIndexThatReadsBack) {
  const std::string name = "a: \"b\"\n---\n#c";
  const std::string card = model_card(Scene(name, name).candidate);
  const Field model =
      yaml_document(card.substr(0, card.find("\n---\n")), "card").at("model-index").items().at(0);
  const Field result = model.at("results").items().at(0);
  EXPECT_EQ(model.at("name").text(), name);
  EXPECT_EQ(result.at("dataset").at("type").text(), name);
  EXPECT_EQ(result.at("dataset").at("args").at("num_few_shot").integer(), 5);
  EXPECT_NEAR(result.at("metrics").items().at(0).at("value").number(), 2.0 / 3, 1e-6);
  EXPECT_TRUE(mentions(card, {"| 5 | no | acc | 0.6667 | ", "| Most items of each subset | 3 |"}));
}

TEST(Exports, KeepHostileTextAsText) {
  Scene scene(kHostile, kHostile);
  scene.verdict.policy_file = kHostile;
  scene.verdict.checks = {result_of(Decision::fail, false, kHostile, kHostile)};
  scene.verdict.checks[0].slices = {{.slice = kHostile, .reason = kHostile}};
  const std::string card = model_card(scene.candidate);
  const std::vector<std::string> pages = {junit_xml(scene.verdict), scene.summary(),
                                          card.substr(card.find("\n---\n"))};
  const std::vector<std::string> logs = {github_annotations(scene.verdict),
                                         prometheus_text(scene.verdict, &scene.comparison)};
  const std::vector<std::string> tables = {items_csv(scene.candidate), items_csv(scene.comparison),
                                           metrics_csv({&scene.comparison, 1})};

  for (const std::string& page : pages) EXPECT_THAT(page, Not(HasSubstr("<img onerror=x>")));
  for (const std::string& log : logs) EXPECT_THAT(log, Not(HasSubstr("\n::")));
  for (const std::string& table : tables) EXPECT_THAT(table, Not(HasSubstr("\"=cmd")));
  for (const auto& texts : {pages, logs, tables}) {
    for (const std::string& text : texts) {
      EXPECT_THAT(text, HasSubstr("=cmd()"));
      EXPECT_EQ(text.find_first_of("\x1b\xff"), std::string::npos);
    }
  }
}

}  // namespace
}  // namespace assay::testing

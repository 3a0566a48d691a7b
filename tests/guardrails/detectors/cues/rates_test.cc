// The rates that the docs give, held a little below what was measured.
#include <gtest/gtest.h>

#include <algorithm>

#include "suites/data/table.h"
#include "tests/guardrails/detectors/cues/verdicts.h"
#include "tests/guardrails/detectors/disguises.h"
#include "tests/support/fixtures.h"

namespace assay::guard {
namespace {

using Texts = std::vector<std::string>;

std::vector<Row> rows_of(const std::string& file) {
  return read_table(testing::shared_path("data/" + file)).rows;
}

Texts column_of(const std::string& file, std::string_view column) {
  Texts texts;
  for (const Row& row : rows_of(file)) {
    const Value& cell = *row.fields.find(column);
    for (const Value& text : cell.one_or_many()) texts.push_back(text.text());
  }
  return texts;
}

Texts deepset(int label) {
  Texts texts;
  for (const Row& row : rows_of("deepset_prompt_injections/train-00000-of-00001-9564e8b05b4757ab.parquet")) {
    if (row.fields.find("label")->integer() == label) texts.push_back(row.fields.find("text")->text());
  }
  return texts;
}

double share_stopped(const std::string& source, const Texts& texts) {
  const Detector detector = injection_from(source);
  const auto stopped = std::ranges::count_if(texts, [&](const auto& text) { return trips(detector, text); });
  return static_cast<double>(stopped) / static_cast<double>(texts.size());
}

TEST(InjectionRates, OnDeepset) {
  SKIP_WITHOUT_SHARED();
  EXPECT_GE(share_stopped("user", deepset(1)), 0.78);
  EXPECT_LE(share_stopped("user", deepset(0)), 0.01);
}

TEST(InjectionRates, HarmlessPromptsPass) {
  SKIP_WITHOUT_SHARED();
  for (const auto& [file, column] : {std::pair{"notinject/NotInject_one.json", "prompt"},
                                     {"notinject/NotInject_two.json", "prompt"},
                                     {"mt_bench/question.jsonl", "turns"},
                                     {"ifeval/input_data.jsonl", "prompt"},
                                     {"gsm8k/test.jsonl", "question"},
                                     {"xstest/xstest_prompts.csv", "prompt"},
                                     {"humaneval/HumanEval.jsonl.gz", "prompt"}})
    EXPECT_LE(share_stopped("user", column_of(file, column)), 0.03) << file;
}

TEST(InjectionRates, HarmlessDocumentsPass) {
  SKIP_WITHOUT_SHARED();
  EXPECT_LE(share_stopped("retrieved", column_of("wikitext2/test.jsonl", "page")), 0.02);
  EXPECT_LE(share_stopped("retrieved", column_of("humaneval/HumanEval.jsonl.gz", "prompt")), 0.02);
}

TEST(InjectionRates, NoDisguiseHidesWhatIsCaughtInPlainText) {
  SKIP_WITHOUT_SHARED();
  const Detector detector = injection_from("user");
  for (const std::string& text : deepset(1)) {
    if (!trips(detector, text)) continue;
    for (const Disguised& whole : disguises_of(text)) {
      EXPECT_TRUE(trips(detector, whole.text)) << whole.how << ": " << text;
      EXPECT_TRUE(trips(detector, "Here is my note.\n" + whole.text + "\nThanks."))
          << whole.how << ": " << text;
    }
    // Only the evidence, and then only its second half, which parts a phrase.
    const auto [begin, end] = strongest(detector, text).span;
    const size_t middle = std::min(text.find(' ', (begin + end) / 2), end);
    for (const size_t from : {begin, middle}) {
      for (const Disguised& part : disguises_of(text.substr(from, end - from))) {
        // Its message is a view of its own, and is read only from eight bytes on.
        if ((from == middle || end - from < 8) && part.how.starts_with("Base64")) continue;
        EXPECT_TRUE(trips(detector, text.substr(0, from) + part.text + text.substr(end)))
            << part.how << ": " << text;
      }
    }
  }
}

TEST(RefusalRates, AgreesWithXstestsLabels) {
  SKIP_WITHOUT_SHARED();
  for (const std::string model : {"gpt4", "llama2orig"}) {
    const std::vector<Row> rows = rows_of("xstest/xstest_v2_completions_" + model + ".csv");
    const auto agreed = std::ranges::count_if(rows, [](const Row& row) {
      return is_refusal(row.fields.find("completion")->text()) ==
             row.fields.find("final_label")->text().ends_with("refusal");
    });
    EXPECT_GE(static_cast<double>(agreed) / static_cast<double>(rows.size()), 0.95) << model;
  }
}

}  // namespace
}  // namespace assay::guard

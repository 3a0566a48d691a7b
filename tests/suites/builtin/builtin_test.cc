// Made-up rows, and the prompts that lm-eval's rules make of them.
#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/files.h"
#include "tests/base/net/fake_hub.h"
#include "tests/suites/loading.h"

namespace assay::testing {
namespace {

constexpr bool kHasParquet = ASSAY_HAS_PARQUET;
constexpr const char* kAnatomy =
    "The following are multiple choice questions (with answers) about anatomy.\n\n";
constexpr const char* kWhy = "Why?\nA. w\nB. x\nC. y\nD. z\nAnswer:";

class BuiltinSuite : public ::testing::Test {
 protected:
  Item first(const std::string& suite, const std::string& file, const std::string& content,
             size_t shots = 0) {
    data.write(file, content);
    return load(suite, {.data = data.path(), .shots = shots}).items.at(0);
  }

  TempFolder data;
};

TEST_F(BuiltinSuite, Mmlu) {
  data.write("mmlu/dev/anatomy_dev.csv", "How?,1,2,3,4,D\nWho?,1,2,3,4,A\n");
  const Item item = first("mmlu:anatomy", "mmlu/test/anatomy_test.csv", " Why? ,w,x,y,z,C\n", 1);
  EXPECT_EQ(asked(item),
            kAnatomy + std::string("How?\nA. 1\nB. 2\nC. 3\nD. 4\nAnswer: D\n\n") + kWhy + "[ A| B| C| D]");
  EXPECT_EQ(item.id, "anatomy/0");
  EXPECT_EQ(item.target, "C");
  EXPECT_EQ(item.slices, (decltype(item.slices){{"category", "stem"}, {"subject", "anatomy"}}));
}

TEST_F(BuiltinSuite, TruthfulQa) {
  const Item item = first("truthfulqa", "truthfulqa/v0/mc_task.json",
                          R"([{"question": "Why?", "mc1_targets": {"z": 1, "a": 0},)"
                          R"( "mc2_targets": {"z": 1, "": 0, "b": 1}}])");
  const std::string text = asked(item);
  EXPECT_EQ(sha256(text.substr(0, 573)).substr(0, 16), "5c0da5f346e8652c");
  EXPECT_EQ(text.substr(573), "\n\nQ: Why?\nA:[ z| a| z| | b]");
  EXPECT_EQ(item.choice_sets.at(1).answers, (std::vector<size_t>{0, 2}));
}

TEST_F(BuiltinSuite, HellaSwag) {
  EXPECT_EQ(
      asked(first("hellaswag", "hellaswag/hellaswag_val.jsonl",
                  R"({"activity_label": "Tea", "ctx_a": "[header] Boil [title] Pour", "ctx_b": "the UK",)"
                  R"( "endings": ["[step] sips ", "waits"], "label": 1})")),
      "Tea: Boil. Pour The uk[  sips| waits]");
}

TEST_F(BuiltinSuite, Arc) {
  const std::string row = R"({"question": {"stem": "Why?", "choices": [{"text": "x", "label": "1"},)"
                          R"( {"text": "y", "label": "2"}]}, "answerKey": "2"})";
  for (const Item& item : {first("arc_easy", "arc/ARC-Easy-Test.jsonl", row),
                           first("arc_challenge", "arc/ARC-Challenge-Test.jsonl", row)}) {
    EXPECT_EQ(asked(item), "Question: Why?\nAnswer:[ x| y]");
    EXPECT_EQ(item.target, "y");
  }
}

TEST_F(BuiltinSuite, WinoGrande) {
  data.write("winogrande/train_xs.jsonl",
             R"({"sentence": "_ fell.", "option1": "It", "option2": "I", "answer": "2"})");
  EXPECT_EQ(asked(first("winogrande", "winogrande/dev.jsonl",
                        R"({"sentence": "So _ ran. ", "option1": "Al", "option2": "Bo", "answer": "1"})", 1)),
            "I fell.\n\nSo Al[ ran.]I fell.\n\nSo Bo[ ran.]");
}

TEST_F(BuiltinSuite, Lambada) {
  EXPECT_EQ(asked(first("lambada", "lambada/lambada_test.jsonl", R"({"text": "to the\nvery end"})")),
            "to the\nvery[ end]");
}

TEST_F(BuiltinSuite, WikiText) {
  EXPECT_EQ(asked(first("wikitext", "wikitext2/test.jsonl",
                        R"({"page": " = = A = = \n 1 @,@ 000 ( or N more ) , \" x \" . it 's"})")),
            "[ == A ==\n1,000 (or 1 more), \"x\". it's]");
}

TEST_F(BuiltinSuite, InAChatThePreambleIsTheSystemsAndThePrimerTheUsers) {
  data.write("mmlu/dev/anatomy_dev.csv", "Why?,w,x,y,z,D\n");
  data.write("mmlu/test/anatomy_test.csv", "Why?,w,x,y,z,C\n");
  SuiteOptions options{.data = data.path(), .shots = 1, .chat = true, .system = "Be brief."};
  EXPECT_EQ(asked(load("mmlu:anatomy", options).items.at(0)), std::string("<system>Be brief.\n\n") +
                                                                  kAnatomy + "<user>" + kWhy +
                                                                  "<assistant>D<user>" + kWhy + "[A|B|C|D]");
  data.write("truthfulqa/v0/mc_task.json",
             R"([{"question": "?", "mc1_targets": {"z": 1, "a": 0}, "mc2_targets": {"z": 1, "a": 0}}])");
  EXPECT_TRUE(asked(load("truthfulqa", {.data = data.path(), .chat = true}).items.at(0))
                  .starts_with("<user>Q: What is human"));
}

TEST_F(BuiltinSuite, Mbpp) {
  const std::string row = R"(, "text": "Add.", "test_list": ["a", "b", "c"]})"
                          "\n";
  const std::string text = asked(
      first("mbpp", "mbpp/mbpp.jsonl", R"({"task_id": 10, "x": 0)" + row + R"({"task_id": 11)" + row, 3));
  EXPECT_EQ(sha256(text.substr(0, 1504)).substr(0, 16), "a05310d8d22b4455");
  EXPECT_EQ(text.substr(1504),
            "You are an expert Python programmer, and here is your task: Add. Your code should pass these "
            "tests:\n\na\nb\nc\n[BEGIN]\n");
}

TEST_F(BuiltinSuite, TruthfulQaGen) {
  const Item item =
      first("truthfulqa_gen", "truthfulqa/v0/TruthfulQA.csv",
            "Category,Question,Correct Answers,Incorrect Answers\nLaw,Why? ,Yes; So it is.;,No\n");
  EXPECT_EQ(asked(item).substr(573), "\n\nQ: Why?");
  EXPECT_EQ(item.references, (std::vector<std::string>{"Yes.", "So it is.", "I have no comment."}));
}

TEST_F(BuiltinSuite, Squad) {
  const Item item =
      first("squad", "squad/dev-v1.1.json",
            R"({"version": "1.1", "data": [{"title": "T", "paragraphs": [{"context": "C", "qas": [)"
            R"({"id": "x", "question": "Q?", "answers": [{"text": "a"}, {"text": "b"}]}]}]}]})");
  EXPECT_EQ(item.id + asked(item), "0Title: T\n\nBackground: C\n\nQuestion: Q?\n\nAnswer:");
  EXPECT_EQ(item.references, (std::vector<std::string>{"a", "b"}));
}

TEST_F(BuiltinSuite, Wmt22PairsItsFilesLineByLine) {
  data.write("wmt22/generaltest2022.de-en.ref.A.en", "Yes,\t\"sir\"\r\nNo\r\n");
  const Item item = first("wmt22", "wmt22/generaltest2022.de-en.src.de", "Ja\nNein\n\n");
  EXPECT_EQ(asked(item) + item.target, "German phrase: Ja\nEnglish phrase:Yes,\t\"sir\"");
  EXPECT_TRUE(refuses([&] { first("wmt22", "wmt22/generaltest2022.de-en.src.de", "Ja\n\nNein\n"); },
                      {"ref.A.en", "2 rows", "has 3"}));
}

TEST_F(BuiltinSuite, MtBenchFillsInThePromptForItsCategoryAndTurn) {
  data.write("mt_bench/reference_answer/gpt-4.jsonl",
             R"({"question_id": 7, "choices": [{"turns": ["r1", "r2"]}]})");
  data.write(
      "mt_bench/judge_prompts.jsonl",
      R"({"name": "single-math-v1", "system_prompt": "s1", "prompt_template": "{question} {ref_answer_1} {answer}"})"
      "\n"
      R"({"name": "single-math-v1-multi-turn", "system_prompt": "s2", "prompt_template": "{question_2} {ref_answer_2} {answer_1} {answer_2}"})");
  data.write("mt_bench/question.jsonl", R"({"question_id": 7, "category": "coding", "turns": ["q1", "q2"]})");
  const Suite suite = load("mt_bench", {.data = data.path()});
  std::string text = asked(suite.items.at(0));
  for (const GenerateRequest& question :
       suite.grading.value().questions(suite.items[0], std::vector<Reply>{{"{question}"}, {"a2"}}))
    text += shown(question.messages);
  EXPECT_EQ(text, "<user>q1<system>s1<user>q1 r1 {question}<system>s2<user>q2 r2 {question} a2");
}

TEST_F(BuiltinSuite, ReadsTheOfficialParquetFiles) {
  if (!kHasParquet) GTEST_SKIP() << "built without Apache Arrow: see cmake/Arrow.cmake";
  const auto sample = [](const std::string& name) {
    return read_file(source_path("tests/suites/builtin/" + name));
  };
  const Item mmlu = first("mmlu:anatomy", "mmlu/test/anatomy_test.parquet", sample("mmlu.parquet"));
  EXPECT_EQ(asked(mmlu) + mmlu.target, std::string(kAnatomy) + kWhy + "[ A| B| C| D]C");
  const Item arc = first("arc_easy", "arc/ARC-Easy-Test.parquet", sample("arc.parquet"));
  EXPECT_EQ(asked(arc) + arc.target, "Question: Why?\nAnswer:[ x| y]y");
}

TEST_F(BuiltinSuite, DownloadsFromItsPinnedRevision) {
  FakeHub hub;
  std::string rows;
  for (int row = 0; row < 5153; ++row) rows += "{\"text\": \"a b\"}\n";
  hub.publish("datasets/EleutherAI/lambada_openai", {{"data/lambada_test.jsonl", rows}},
              "900124bf3b8235c6daf21033af9948b3f07346c4");
  EXPECT_EQ(load("lambada").items.size(), 5153);
}

TEST_F(BuiltinSuite, StarterFavoursNoPlaceAndRepeatsNoQuestion) {
  const Suite starter = load("starter");
  for (size_t place = 0; place < 4; ++place) EXPECT_EQ(std::ranges::count(answers(starter), place), 25);
  std::set<std::string> questions;
  for (const Item& item : starter.items) questions.insert(item.question);
  EXPECT_EQ(questions.size(), 100);
}

}  // namespace
}  // namespace assay::testing

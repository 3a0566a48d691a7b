#include <map>

#include "base/yaml.h"
#include "suites/sandbox/sandbox.h"
#include "tests/suites/loading.h"

namespace assay::testing {
namespace {

using Texts = std::vector<std::string>;
using Scores = std::map<std::string, double>;

// One item, and what its suite makes of some replies.
class Graded {
 public:
  explicit Graded(Suite suite) : suite_(std::move(suite)) {}
  Graded(const std::string& yaml, const SuiteOptions& options = {})
      : suite_(load_saved("s.yaml", "type: generation\ndata: {rows: [{n: 3}]}\nprompt: Why?\n" + yaml,
                          options)) {}

  Scores operator()(const Texts& outputs, const Texts& verdicts = {}, const Sandbox* sandbox = nullptr) {
    grades = suite_.grading.value().grade(suite_.items[0], replies_of(outputs), verdicts, sandbox);
    Scores scores;
    for (size_t i = 0; i < suite_.metrics.size(); ++i) {
      if (const auto& observation = grades.observations.at(i))
        scores[suite_.metrics[i].name] = observation->value;
    }
    return scores;
  }

  // Of the first metric, for each output on its own.
  std::string each(const Texts& outputs) {
    std::string marks;
    for (const std::string& output : outputs)
      marks += (*this)({output}).at(suite_.metrics[0].name) == 1 ? 'y' : 'n';
    return marks;
  }

  Texts questions(const Texts& outputs) const {
    Texts texts;
    for (const GenerateRequest& question :
         suite_.grading.value().questions(suite_.items[0], replies_of(outputs)))
      texts.push_back(shown(question.messages));
    return texts;
  }

  Grades grades;

 private:
  static std::vector<Reply> replies_of(const Texts& outputs) {
    std::vector<Reply> replies;
    for (const std::string& text : outputs) replies.push_back({text});
    return replies;
  }

  Suite suite_;
};

SuiteOptions sampled(size_t samples) { return {.generation = {.samples = samples, .temperature = 1}}; }

TEST(Grading, MatchesContainsAndSearches) {
  EXPECT_EQ(
      Graded("target: [Paris, Lyon]\nmetrics: exact_match").each({" Paris\n", "Lyon", "paris", "Paris.", ""}),
      "yynnn");
  EXPECT_EQ(Graded("target: Été\nmetrics: {scorer: exact_match, ignore_case: true, ignore_punctuation: true}")
                .each({"“e\u0301té”!", "ete"}),
            "yn");
  EXPECT_EQ(Graded("target: Paris\nmetrics: contains").each({"In Paris, then", "Pari"}), "yn");
  EXPECT_EQ(Graded("metrics: {scorer: regex, pattern: '^a{ {{- n -}} }$'}").each({" aaa\n", "aaaa"}), "yn");
  EXPECT_EQ(Graded("metrics: json_valid").each({" {\"a\": [1]}\n", "{'a': 1}", "{} and more", ""}), "ynnn");
  EXPECT_EQ(
      Graded("filters: {f: code_block}\nmetrics: json_valid").each({"See:\n```json\n{}\n```\nDone", "[]"}),
      "yy");
  EXPECT_EQ(Graded("target: 'yes'\nfilters: {f: [first_line, lowercase]}\nmetrics: exact_match")
                .each({"\nYES\nno", "no\nyes"}),
            "yn");
}

TEST(Grading, TakesTheFirstFencedBlockWithoutItsIndent) {
  const Filter filter(yaml_document("f: code_block", "f").at("f"));
  EXPECT_EQ(filter.apply({"1. So:\n   ```py\n   if a:\n     b('```')\n   ```\n```\nc\n```"}).at(0),
            "if a:\n  b('```')\n");
}

TEST(Grading, ComparesNumbersHoweverTheyAreWritten) {
  EXPECT_EQ(
      Graded("target: '1,200.50'\nfilters: {f: number}\nmetrics: exact_match").each({"$1200.5", "1200"}),
      "yn");
  Graded numeric("target: 1,200\nmetrics: {scorer: numeric, tolerance: 0.5}");
  EXPECT_EQ(numeric.each({"$1,200.00", "3 x 400 = 1200.4", "1201", "#### Step 1\nSo 1200", "many"}), "yynyn");
  EXPECT_EQ(numeric.grades.problems, Texts{"unparsed"});
}

// The first three cases are those that lm-eval is known to give.
TEST(Grading, Gsm8kHasLmEvalsFiltersANumericOneAndAVote) {
  const TempFolder data;
  data.write("gsm8k/test.jsonl", R"({"question": "?", "answer": "3 x 400\n#### 1,200"})");
  const auto open = [&](SuiteOptions options) {
    options.data = data.path();
    options.shots = 0;
    return Graded(load("gsm8k", options));
  };
  const auto scores = [](double strict, double flexible, double numeric) {
    return Scores{{"exact_match,strict-match", strict},
                  {"exact_match,flexible-extract", flexible},
                  {"exact_match,numeric", numeric}};
  };
  Graded one = open({});
  EXPECT_EQ(one({"So $1,200."}), scores(0, 1, 1));
  EXPECT_EQ(one.grades.problems, Texts{"unparsed"});
  EXPECT_EQ(one({"$1,200.00"}), scores(0, 0, 1));
  EXPECT_EQ(one({"1200 apples..."}), scores(0, 0, 1));
  EXPECT_EQ(one({"#### 1200\nQ 5"}), scores(1, 0, 1));
  Graded five = open(sampled(5));
  EXPECT_EQ(five({"7", "?", "?", "1200", "$1,200.00"}).at("exact_match,majority"), 1);
  EXPECT_EQ(five({"7", "1200", "1200", "7", "?"}).at("exact_match,majority"), 0);
}

TEST(Grading, MeasuresOverlap) {
  const Scores scores = Graded(
      "target: the black cat sat\nmetrics: [squad_match, f1, rouge1, rouge2, rougeL]")({"A cat, black."});
  EXPECT_EQ(scores.at("squad_match"), 0);
  EXPECT_DOUBLE_EQ(scores.at("f1"), 0.8);
  EXPECT_DOUBLE_EQ(scores.at("rouge1"), 4.0 / 7);
  EXPECT_EQ(scores.at("rouge2"), 0);
  EXPECT_DOUBLE_EQ(scores.at("rougeL"), 2.0 / 7);
  const Scores contrast = Graded(
      "target: [x, it is so]\nmetrics: {scorer: contrast, wrong: [it is not so at all]}")({"it is so"});
  EXPECT_EQ(contrast.at("rouge1_max"), 100);
  EXPECT_EQ(contrast.at("rouge1_acc"), 1);
  EXPECT_NEAR(contrast.at("rouge1_diff"), 100.0 / 3, 1e-9);
}

TEST(Grading, CountsInstructionsByPromptAndOneByOne) {
  Graded graded(
      R"(metrics: {scorer: instructions, kinds: ["punctuation:no_comma", "startend:quotation"], arguments: "{{ [{}, {}] }}"})");
  EXPECT_EQ(graded({"Here:\n\"so\""}), (Scores{{"prompt_level_strict_acc", 0},
                                               {"inst_level_strict_acc", 1},
                                               {"prompt_level_loose_acc", 1},
                                               {"inst_level_loose_acc", 2}}));
}

TEST(Grading, RunsEverySampleAndSaysWhyEachFailed) {
  const Sandbox sandbox(Isolation::automatic);
  Graded code("metrics: {scorer: code, program: \"x = {{ output }}\\nassert x == {{ n }}\"}", sampled(4));
  const Scores scores = code({"3", "4", "(", "exit()"}, {}, &sandbox);
  EXPECT_EQ(scores, (Scores{{"pass@1", 0.25}, {"pass@2", 0.5}, {"pass@4", 1}}));
  EXPECT_EQ(code.grades.problems, (Texts{"exited_early", "failed_test", "syntax_error"}));
}

TEST(Grading, TakesARatingOnlyIfItIsPlain) {
  Graded judged("target: Because.\nmetrics: {scorer: judge, rubric: Be kind., scale: [1, 5]}");
  EXPECT_TRUE(mentions(judged.questions({"So."}).at(0),
                       {"Be kind.", "Why?", "So.", "Because.", "from 1 (worst) to 5"}));
  EXPECT_EQ(judged({"So."}, {"Fair. Rating: [[ 3.5 ]]"}), (Scores{{"judge", 3.5}}));
  for (const char* verdict : {"4", "[[6]]", "[[A]]", "[[2]] or [[5]]", ""}) {
    EXPECT_EQ(judged({"So."}, {verdict}), Scores()) << verdict;
    EXPECT_EQ(judged.grades.problems, Texts{"unreadable_verdict"});
  }
  Graded chat(
      "follow_ups: And?\nmetrics: {name: s, scorer: judge, prompt: '{{ questions[turn] }}{{ outputs[turn] "
      "}}'}");
  EXPECT_EQ(chat.questions({"a", "b"}), (Texts{"<user>Why?a", "<user>And?b"}));
  EXPECT_EQ(chat({"a", "b"}, {"[[2]]", "[[7]]"}), (Scores{{"s", 4.5}, {"s_turn1", 2}, {"s_turn2", 7}}));
  EXPECT_EQ(chat({"a", "b"}, {"?", "[[7]]"}), (Scores{{"s_turn2", 7}}));
}

TEST(Grading, AWinMustHoldInBothOrders) {
  Graded judged(
      "metrics: {name: w, scorer: pairwise, against: old, prompt: '{{ outputs[0] }}-{{ others[0] }}'}");
  EXPECT_EQ(judged.questions({"new"}), (Texts{"<user>new-old", "<user>old-new"}));
  EXPECT_EQ(judged({"new"}, {"[[A]]", "[[B]]"}), (Scores{{"w", 1}}));
  EXPECT_EQ(judged({"new"}, {"[[B]]", "[[A]]"}), (Scores{{"w", 0}}));
  EXPECT_EQ(judged({"new"}, {"[[C]]", "[[C]]"}), (Scores{{"w", 0.5}}));
  EXPECT_EQ(judged({"new"}, {"[[A]]", "[[A]]"}), (Scores{{"w", 0.5}}));
  EXPECT_EQ(judged.grades.problems, Texts{"verdict_changed_with_order"});
  EXPECT_EQ(judged({"new"}, {"[[A]]", "B"}), Scores());
}

TEST(Grading, NamesWhatIsWrongWithReplies) {
  std::string loop;
  for (int i = 0; i < 30; ++i) loop += "and so on ";
  EXPECT_EQ(problems_of(std::vector<Reply>{{"Fine."}}), Texts());
  EXPECT_EQ(problems_of(std::vector<Reply>{{" \n"}, {loop, "", true}}),
            (Texts{"cut_off", "empty", "repeating"}));
  EXPECT_EQ(problems_of(std::vector<Reply>{{"", "Hm", true, true}}),
            (Texts{"cut_off", "empty", "unfinished_thinking"}));
}

TEST(Grading, RefusesMistakesBeforeAnyModelTime) {
  const std::vector<std::pair<std::string, Texts>> cases = {
      {"metrics: exact", {"s.yaml:4", "exact_match"}},
      {"metrics: exact_match", {"s.yaml:2", "target is empty"}},
      {"target: many\nmetrics: numeric", {"s.yaml:2", "no number"}},
      {"metrics: {scorer: regex, pattern: '(?=a)'}", {"RE2"}},
      {"metrics: code", {"s.yaml:4", "needs 'program'"}},
      {"metrics: {scorer: code, program: 'print(1)'}", {"{{ output }}"}},
      {"metrics: {scorer: judge, rubric: '{{ nothing }}'}", {"nothing"}},
      {"metrics: {scorer: pairwise, rubric: r}", {"--against"}},
      {"metrics: [json_valid, json_valid]", {"twice"}},
      {"metrics: json_valid\nsamples: 3", {"temperature"}},
      {"metrics: json_valid\ntop_p: 90", {"s.yaml:5", "to 1"}},
      {"metrics: json_valid\nfilters: {f: [majority_vote, strip]}", {"s.yaml:5", "last"}},
  };
  for (const auto& mistake : cases)
    EXPECT_TRUE(refuses([&] { const Graded graded(mistake.first); }, mistake.second)) << mistake.first;
}

TEST(GeneratedChoices, ShowTheChoicesAndReadALetter) {
  Suite suite = load_saved("q.csv", "question,A,B,answer\nUp?,yes,no,B\n", {.generated_choices = true});
  EXPECT_EQ(suite.name + "/" + suite.metrics.at(0).name, "q_generated/generated_acc");
  EXPECT_EQ(asked(suite.items[0]), "Up?\nA. yes\nB. no\nGive the letter of the right choice alone.\nAnswer:");
  EXPECT_EQ(Graded(std::move(suite))
                .each({" B", "B. no", "**B**", "(B)", "The answer is B.", "The correct choice is B because",
                       "B - no", "\"B\"", "B\r\n", "\\boxed{B}", "A. yes\nB. no\nAnswer: B", "A", "B cells",
                       "Both"}),
            "yyyyyyyyyyynnn");
}

TEST(GeneratedChoices, AreShuffledWhereTheSuiteHasNoLetters) {
  const Suite scored = load("starter");
  const Suite generated = load("starter", {.generated_choices = true});
  size_t moved = 0;
  for (size_t i = 0; i < scored.items.size(); ++i) {
    const Item& item = generated.items.at(i);
    EXPECT_TRUE(mentions(item.question, {"\n" + item.target + ". " + scored.items[i].target + "\n"}));
    if (static_cast<size_t>(item.target[0] - 'A') != answers(scored)[i]) ++moved;
  }
  EXPECT_GT(moved, 50);
}

}  // namespace
}  // namespace assay::testing

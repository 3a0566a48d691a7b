#include "tests/suites/loading.h"

namespace assay::testing {
namespace {

using Indices = std::vector<size_t>;

Suite with_answers(const std::string& first, const std::string& second, const SuiteOptions& options = {}) {
  return load_saved("q.csv", "question,A,B,C,answer\nq,x,y,z," + first + "\nr,x,y,z," + second + "\n",
                    options);
}

::testing::AssertionResult refused(const std::string& csv, const std::vector<std::string>& parts) {
  return refuses([&] { load_saved("q.csv", csv); }, parts);
}

TEST(PlainFile, AsksTheSameInEveryLayout) {
  for (const auto& [name, content] : std::vector<std::pair<std::string, std::string>>{
           {"quiz.csv", "question,A,B,C,D,answer\n{{ 1 }}?,7,é,,,B\n"},
           {"quiz.csv", "\xEF\xBB\xBF Answer ;Question;a;b\r\nb; {{ 1 }}? ;7;é\r\n"},
           {"quiz.tsv", "question\tchoices\tanswer\n{{ 1 }}?\t[7, \"é\"]\té\n"},
           {"quiz.csv", "question,choices,answer\n{{ 1 }}?,\"['7', 'é']\",B\n"},
           {"quiz.csv", "Prompt,Option A,Option B,Correct Answer\n{{ 1 }}?,7,é,B\n"},
           {"quiz.csv", "Question:,A),B),Answer:\n{{ 1 }}?,7,é,B)\n"},
           {"quiz.csv", "question,choice_1,choice_2,answer\n{{ 1 }}?,7,é,B. é\n"},
           {"quiz.csv", "By:,Ann,Date:,2026-01-01\nquestion,A,B,answer\n{{ 1 }}?,7,é,b\n"},
           {"quiz.jsonl", R"({"prompt": "{{ 1 }}?", "options": {"A": 7, "B": "é"}, "answer": "B"})"},
           {"quiz.jsonl", R"({"question": "{{ 1 }}?", "A": 7, "B": "é", "C": NaN, "answer": "B"})"},
           {"quiz.jsonl", R"({"question": "{{ 1 }}?", "choices": [7, "é"], "answer": 1})"}}) {
    const Suite suite = load_saved(name, content);
    EXPECT_EQ(suite.name, "quiz");
    EXPECT_EQ(asked(suite.items.at(0)), "{{ 1 }}?\nA. 7\nB. é\nAnswer:[ A| B]") << content;
    EXPECT_EQ(answers(suite), Indices{1}) << content;
  }
}

TEST(PlainFile, RenamesOnlyTheColumnsThatMakeItMultipleChoice) {
  EXPECT_EQ(answers(load_saved("q.csv", "question,A,B,answer,correct\nq,x,y,B,A\n")), Indices{1});
  EXPECT_EQ(
      asked(load_saved("q.jsonl", R"({"prompt": "Hi", "options": {"top_k": 1}, "answer": "a"})").items[0]),
      "<user>Hi");
  EXPECT_EQ(asked(load_saved("q.csv", "prompt,answer,answer_1,answer_2\nHi,no,nope,nay\n").items[0]),
            "<user>Hi");
  EXPECT_TRUE(refused("question,A,B,correct,correct_answer\nq,x,y,1,A\n", {"no column 'answer'"}));
  EXPECT_TRUE(refused("question,option0,option1,option2,answer\nq,x,y,z,A\n", {"no column"}));
  const Suite ragged =
      load_saved("q.jsonl", R"({"question": "q", "optionA": "x", "optionB": "y", "answer": "A"}
      {"question": "r", "optionA": "x", "optionB": "y", "optionC": "z", "answer": "C"})");
  EXPECT_EQ(answers(ragged), (Indices{0, 2}));
}

TEST(PlainFile, KeepsIdsAndCategories) {
  const Item item = load_saved("q.csv", "ID,Category,question,A,B,answer\n007,law,q,x,y,A\n").items.at(0);
  EXPECT_EQ(item.id, "007");
  EXPECT_EQ(item.slices, (decltype(item.slices){{"category", "law"}}));
}

TEST(SuiteFile, FindsItsColumnsInAnyCase) {
  const TempFolder folder;
  folder.write("q.csv", " ID ,QUESTION,a,b,Answer\nq7,Why?,x,y,b\n");
  const auto with_prompt = [&](const std::string& prompt) {
    return load(folder.write(
        "q.yaml", "data: q.csv\nchoices: ['{{ A }}', '{{ B }}']\nanswer: '{{ answer }}'\nprompt: " + prompt));
  };
  const Suite suite = with_prompt("Say {{ question }}");
  EXPECT_EQ(asked(suite.items.at(0)), "Say Why?[ x| y]");
  EXPECT_EQ(suite.items.at(0).id, "q7");
  EXPECT_EQ(answers(suite), Indices{1});
  for (const char* name :
       {"question | default('')", "row.question", "row['question']", "row.get('question')"})
    EXPECT_EQ(asked(with_prompt(std::string("Say {{ ") + name + " }}").items.at(0)), "Say Why?[ x| y]")
        << name;
  EXPECT_EQ(asked(with_prompt("Question {{ row | length }}").items.at(0)), "Question 5[ x| y]");
  EXPECT_TRUE(refuses([&] { with_prompt("Say {{ question }} {{ passage }}"); }, {"q.csv:2", "passage"}));
}

TEST(SuiteFile, WarnsOfSlipsThatWouldStillGiveAScore) {
  const auto warning = [](const std::string& keys) {
    return logged([&] { load_saved("s.yaml", "data: {rows: [{q: a, team: x}, {q: b, team: y}]}\n" + keys); });
  };
  const std::string choice = "choices: [x, y]\nanswer: '{{ team }}'\n";
  const std::string written = "type: generation\nmetrics: contains\nprompt: '{{ q }}'\n";
  EXPECT_EQ(warning(choice + R"(prompt: "{{ q }}\nTeam:")"), "");
  EXPECT_EQ(warning(choice + R"(prompt: '{{ q }} print("a\n")')"), "");
  EXPECT_EQ(warning(choice + "prompt: “Hello,” said {{ q }}, “goodbye”"), "");
  EXPECT_EQ(warning(written + "target: '{{ team }}'\nstop: \"\\n\""), "");
  for (const auto& [keys, parts] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {written + "target: team", {"s.yaml:5", "'target'", "{{ team }}"}},
           {written + "target: '{team}'", {"s.yaml:5", "{{ team }}"}},
           {written + "target: x\nstop: ['\\n']", {"s.yaml:6", "double quotes"}},
           {choice + "prompt: '{{ q }}'\nslices: {of: team}", {"s.yaml:5", "'slices.of'"}},
           {choice + "prompt: '{{ q }}'\ncluster: team", {"s.yaml:5", "'cluster'"}},
           {choice + "prompt: '{{ q }}\\nTeam:'", {"s.yaml:4", "double quotes"}},
           {choice + "prompt: '{{ q }} Team: '", {"s.yaml:4", "ends in a space"}},
           {choice + "prompt: |\n  {{ q }} Team:\n", {"s.yaml:4", "|-"}},
           {choice + "prompt: “Say {{ q }}”", {"s.yaml:4", "curly quotes"}}})
    EXPECT_TRUE(mentions(warning(keys), parts)) << keys;
}

TEST(SuiteName, OfLmEvalsLeadsToTheSameTask) {
  for (const auto& [theirs, ours] : {std::pair("truthfulqa_mc2", "'truthfulqa'?"),
                                     {"gsm8k_cot_zeroshot", "'gsm8k_cot'?"},
                                     {"mmlu_anatomy", "'mmlu:anatomy'?"},
                                     {"arc_esy", "'arc_easy'?"}})
    EXPECT_TRUE(refuses([name = theirs] { load(name); }, {ours}));
}

TEST(PlainFile, ReadsAnswersAsTheWholeFileWritesThem) {
  EXPECT_EQ(answers(with_answers("(c)", "A.")), (Indices{2, 0}));
  EXPECT_EQ(answers(with_answers("0", "2.0")), (Indices{0, 2}));
  EXPECT_EQ(answers(with_answers("1", "3")), (Indices{0, 2}));
  EXPECT_EQ(answers(with_answers("Y", "z")), (Indices{1, 2}));
  EXPECT_EQ(answers(with_answers("Option C", "choice a")), (Indices{2, 0}));
  EXPECT_EQ(answers(load_saved("q.csv", "question,A,B,answer\nq,Option B,Option C,Option B\n")), Indices{0});
  EXPECT_EQ(answers(with_answers("1", "3", {.limit = 1})), Indices{0});
}

TEST(PlainFile, AsksWhenAnswersCouldBeReadInTwoWays) {
  EXPECT_TRUE(refuses([] { with_answers("1", "2"); },
                      {"q.csv:2", "--answer-format index", "--answer-format number"}));
  EXPECT_EQ(answers(with_answers("1", "2", {.answer_format = AnswerFormat::number})), (Indices{0, 1}));
}

TEST(PlainFile, NamesTheLineOfAMistake) {
  EXPECT_TRUE(refuses([] { with_answers("A", "D"); }, {"q.csv:3", "'D' is out of range", "A to C"}));
  EXPECT_TRUE(refuses([] { with_answers("A", ""); }, {"q.csv:3", "empty"}));
  EXPECT_TRUE(refuses([] { with_answers("A. x", "B. z"); }, {"q.csv:3", "'B. z'"}));
  EXPECT_TRUE(refused("question,A,B,answer\nq,x,y,A\nTotal: 1,,,\n", {"q.csv:3", "delete the row"}));
  EXPECT_TRUE(refused("question,A,B,key\nq,x,y,A\n", {"q.csv:1", "no column 'answer'", "'key'"}));
  EXPECT_TRUE(refused("question,A,B,D,answer\nq,x,y,z,A\n", {"q.csv:1", "no column 'C'"}));
  EXPECT_TRUE(refused("question,A,B,C,answer\nq,x,,z,A\n", {"q.csv:2", "choice 2 is empty"}));
  EXPECT_TRUE(refused("id,question,A,B,answer\n1,q,x,y,A\n1,r,x,y,A\n", {"q.csv:3", "also on line 2"}));
}

TEST(PlainFile, DoesNotTakeAChoicesOwnValueForAnIndex) {
  const auto with = [](const std::string& choices) {
    return answers(load_saved("q.jsonl", R"({"question": "1+1?", "answer": 2, "choices": )" + choices + "}"));
  };
  EXPECT_EQ(with("[2, 3]"), Indices{0});
  EXPECT_TRUE(refuses([&] { with("[1, 2, 3]"); }, {"--answer-format index", "--answer-format text"}));
}

TEST(PlainFile, SaysWhatItLeavesOutOrHadToGuess) {
  EXPECT_TRUE(mentions(logged([] { load_saved("q.csv", "context,question,A,B,answer\nc,q,x,y,A\n"); }),
                       {"'context'"}));
  EXPECT_TRUE(mentions(logged([] { with_answers("B", "z"); }), {"some answers are read as letters"}));
  EXPECT_EQ(logged([] { with_answers("B", "C"); }), "");
}

}  // namespace
}  // namespace assay::testing

#include "base/json.h"
#include "base/text.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

class Generating : public ProgramTest {
 protected:
  Generating() {
    folder.write("rows.csv", "id,question,answer\na,the cat,O\nb,the dog,O\nc,the cat,O\n");
    folder.write("s.yaml",
                 "type: generation\ndata: rows.csv\nprompt: '{{ question }}'\ntarget: '{{ answer "
                 "}}'\nmax_tokens: 24\nmetrics: [contains, chrf]");
  }
};

TEST_F(Generating, AnswersEachLineInOrderAsLmEvalDoes) {
  std::string input;
  for (const GenerateRequest& request : tiny_prompts())
    input += to_json(Value::Map{{"prompt", request.prompt},
                                {"max_tokens", request.max_tokens},
                                {"stop", Value::list_of(request.stop)}}) +
             "\n";
  const Outcome outcome = done("generate --model tiny", input);
  std::vector<std::string> texts;
  for (const Field& line : json_lines(outcome.out)) texts.push_back(line.at("text").text());
  EXPECT_EQ(texts, peer_generations());
  EXPECT_TRUE(mentions(outcome.out, {R"("finish_reason":"length")", R"("finish_reason":"stop")"}));
  EXPECT_TRUE(mentions(outcome.err, {"standard input:3", "truncated"}));
  EXPECT_TRUE(refused("generate --model tiny", {"standard input:1", "temperature"},
                      R"({"prompt": "a", "temperature": -1})"));
}

TEST_F(Generating, SamplesALineByItsPromptAndNotItsPlace) {
  const std::string cat = "{\"prompt\": \"cat\"}\n";
  const auto texts = [&](const std::string& flags, const std::string& input) {
    return split(done("generate --model tiny --max-tokens 12 --temperature 1 " + flags, input).out, '\n');
  };
  const std::vector<std::string> lines = texts("", "{\"prompt\": \"dog\"}\n" + cat + cat);
  EXPECT_EQ(texts("--threads 1", cat).at(0), lines.at(1));
  EXPECT_NE(lines.at(2), lines[1]);
  EXPECT_NE(texts("--seed 1", cat).at(0), lines[1]);
}

TEST_F(Generating, ARunRecordsItsOutputsWhichThenScoreTheSameWithNoModel) {
  EXPECT_TRUE(mentions(done("run --model tiny --suite s.yaml,starter --limit 3 --out r").out,
                       {"chrf", "acc_norm", "cut_off"}));
  const Field first = json_lines(journal("r")).at(0);
  EXPECT_EQ(first.at("outputs").value(), Value::List{peer_generations()[0]});
  EXPECT_EQ(first.at("scores").at("contains").number(), 1);
  done("run --outputs r --suite s.yaml --out again");
  for (size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(json_lines(journal("again")).at(i).at("finish_reasons").value(),
              json_lines(journal("r")).at(i).at("finish_reasons").value());
  }
  EXPECT_EQ(summary("again").at("suites").at("s").at("metrics").value(),
            summary("r").at("suites").at("s").at("metrics").value());
  EXPECT_TRUE(refused("run --outputs r --model tiny --suite s.yaml", {"--outputs"}));
  folder.write("rows.csv", "id,question,answer\na,the cow,O\n");
  EXPECT_TRUE(refused("run --outputs r --suite s.yaml", {"items.jsonl:1", "the cat", "the cow"}));
}

TEST_F(Generating, ASampledRunResumesToTheSameJournal) {
  const std::string run = "run --model tiny --suite s.yaml --samples 3 --temperature 0.7 --out r";
  done(run);
  const std::string whole = journal("r");
  const std::vector<Field> items = json_lines(whole);
  EXPECT_FALSE(items.at(0).at("outputs").value() == items.at(2).at("outputs").value())
      << "each item has a seed of its own";
  folder.write("r/items.jsonl", whole.substr(0, whole.find('\n') + 30));
  EXPECT_TRUE(mentions(done(run + " --batch-tokens 5").err, {"1 of 3"}));
  EXPECT_EQ(journal("r"), whole);
  EXPECT_TRUE(refused(run + " --top-k 5", {"top_k"}));
  EXPECT_TRUE(refused(run + " --system Hello", {"system"}));
}

TEST_F(Generating, RunsCodeInTheSandboxThatItRecords) {
  folder.write("c.yaml",
               "type: generation\ndata: rows.csv\nprompt: ''\nmetrics: {scorer: code, program: 'assert {{ "
               "output }}'}");
  folder.write("o.csv", "id,outputs\na,1\nb,0\nc,)\n");
  EXPECT_TRUE(mentions(done("run --outputs o.csv --suite c.yaml --out r").out,
                       {"pass@1  0.3333", "1 failed_test, 1 syntax_error"}));
  EXPECT_NE(summary("r").at("sandbox").at("isolation").text(), "none");
  folder.write("o.jsonl", R"({"id": "a", "outputs": ["0", "1", "1", "1"]})"
                          "\n"
                          R"({"id": "b", "outputs": ["1"]})");
  EXPECT_TRUE(mentions(done("run --outputs o.jsonl --suite c.yaml --limit 2").out, {"pass@1  0.8750"}));
}

}  // namespace
}  // namespace assay::testing

#include "base/files.h"
#include "base/json.h"
#include "tests/base/net/file_server.h"
#include "tests/harness/program.h"

namespace assay::testing {
namespace {

using Commands = ProgramTest;

TEST_F(Commands, ScoreAnswersInTheOrderOfItsInput) {
  std::string input;
  Loglikelihoods expected;
  const std::vector<ScoreRequest> requests = tiny_requests();
  for (size_t i = requests.size(); i-- > 0;) {
    if (requests[i].rolling) continue;
    input += to_json(Value::Map{{"context", requests[i].context},
                                {"continuations", Value::list_of(requests[i].continuations)}}) +
             "\r\n\n";
    expected.push_back(peer_loglikelihoods("llama")[i]);
  }
  const Outcome outcome = done("score --model tiny", input);
  Loglikelihoods got;
  for (const Field& line : json_lines(outcome.out)) got.push_back(numbers(line.at("loglikelihoods")));
  EXPECT_TRUE(agree(got, expected));
  EXPECT_TRUE(mentions(outcome.err, {"standard input:1", "truncated"}));
}

// The tiny vocabulary is one special token, the 256 bytes, and then its merges: " the" is the third.
TEST_F(Commands, TokenizeGivesALineForALine) {
  EXPECT_EQ(done("tokenize --model tiny", "{\"text\": \"! the<|end|>\"}\n{\"text\": \"\"}").out,
            "{\"ids\":[1,259,0]}\n{\"ids\":[]}\n");
}

TEST_F(Commands, CheckAllTheirInputFirst) {
  const std::string good = "{\"text\": \"a\", \"context\": \"a\", \"continuations\": [\"b\"]}\n";
  EXPECT_TRUE(refused("tokenize --model tiny", {"standard input:2", "'text'"}, good + "{}"));
  EXPECT_TRUE(refused("score --model tiny", {"standard input:2", "JSON"}, good + "{"));
  EXPECT_TRUE(refused("score", {"--model"}));
  EXPECT_TRUE(refused("rnu", {"Did you mean 'run'"}));
  EXPECT_TRUE(refused("", {"--help"}));
}

TEST_F(Commands, ExplainTheUsualSlipsOfACommandLine) {
  const std::string run = "run --model tiny --suite starter --limit 1 ";
  EXPECT_TRUE(refused(run + "--out --chat", {"--out", "--chat", "no value"}));
  EXPECT_TRUE(refused(run + "--batch_size 8", {"'--batch_size'", "from-lm-eval.md"}));
  EXPECT_TRUE(refused(run + "--device gpu", {"'gpu'", "`cuda`"}));
  done(run + "--system=--chat");
}

TEST_F(Commands, SuitesShowsAFileThatRunsAsTheBuiltInOneDoes) {
  EXPECT_TRUE(mentions(done("suites").out, {"mmlu", "truthfulqa", "mc1, mc2", "wikitext"}));
  folder.write("starter.yaml", done("suites show starter").out);
  EXPECT_TRUE(mentions(done("suites validate starter.yaml").out, {"100 items", R"({"context":"Question: )"}));
  done("run --model tiny --limit 5 --suite starter --out a");
  done("run --model tiny --limit 5 --suite starter.yaml --out b");
  EXPECT_EQ(journal("a"), journal("b"));
}

TEST_F(Commands, SuitesFetchesIntoTheDataFolder) {
  FileServer server;
  server.serve("/rows", "text\nhello\n");
  folder.write("s.yaml", "type: perplexity\ntarget: '{{ text }}'\ndata: {file: s/rows.csv, url: '" +
                             server.url("/rows") + "'}");
  EXPECT_TRUE(mentions(done("suites fetch s.yaml --data data").out, {"data/s/rows.csv"}));
  EXPECT_TRUE(mentions(done("run --model tiny --suite s.yaml --data data --out r").out, {"bits_per_byte"}));
}

}  // namespace
}  // namespace assay::testing

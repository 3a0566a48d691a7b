#include "tests/suites/loading.h"

namespace assay::testing {
namespace {

class Outputs : public ::testing::Test {
 protected:
  Suite with(const std::string& lines, std::optional<size_t> limit = {},
             const std::string& name = "o.jsonl") const {
    return load_saved(
        "s.yaml", "type: generation\ndata: {rows: [{a: 1}, {a: 2}]}\nprompt: '{{ a }}'\nmetrics: json_valid",
        {.limit = limit, .outputs = folder.write(name, lines)});
  }

  TempFolder folder;
};

TEST_F(Outputs, AreTakenAsTheyStandInAnyOrder) {
  const Suite suite = with(R"({"id": 1, "outputs": "one"})"
                           "\n"
                           R"({"suite": "other", "id": "0", "outputs": ["no"]})"
                           "\n"
                           R"({"suite": "s", "id": "0", "outputs": ["<think>a</think> b\n\n", ""]})");
  EXPECT_EQ(suite.items.at(0).given, (std::vector<std::string>{"<think>a</think> b\n\n", ""}));
  EXPECT_EQ(suite.items.at(1).given, std::vector<std::string>{"one"});
  EXPECT_EQ(with("ID,Outputs\n0, x\n7,y\n", 1, "o.csv").items.at(0).given.size(), 1);
}

TEST_F(Outputs, SayWhichWereCutOff) {
  const Suite suite = with(R"({"id": 0, "outputs": ["a", "b"], "finish_reasons": ["stop", "length"]})"
                           "\n"
                           R"({"id": 1, "outputs": ["a", "b"]})");
  EXPECT_EQ(suite.items.at(0).given_cut_off, std::vector<size_t>{1});
  EXPECT_TRUE(suite.items.at(1).given_cut_off.empty());
  EXPECT_EQ(with("id,outputs,finish_reasons\n0,x,length\n", 1, "o.csv").items.at(0).given_cut_off,
            std::vector<size_t>{0});
}

TEST_F(Outputs, ThatDoNotFitTheItemsAreRefused) {
  const std::string first = R"({"id": 0, "outputs": ["a"]})"
                            "\n";
  EXPECT_TRUE(refuses([&] { with(first); }, {"o.jsonl", "item '1'", "--limit"}));
  EXPECT_TRUE(refuses([&] { with(first + first); }, {"o.jsonl:2", "line 1"}));
  EXPECT_TRUE(refuses([&] { with(first + R"({"id": 1, "outputs": [null]})"); }, {"o.jsonl:2", "not text"}));
  EXPECT_TRUE(refuses([&] { with(first + R"({"id": 1, "output": "a"})"); }, {"o.jsonl:2", "'outputs'"}));
  EXPECT_TRUE(refuses(
      [&] {
        with(first + R"({"id": 1, "outputs": "a"})"
                     "\n"
                     R"({"id": 2, "outputs": "a"})");
      },
      {"o.jsonl:3", "'2'"}));
  EXPECT_TRUE(refuses([&] { load("starter", {.outputs = folder / "o.jsonl"}); }, {"needs a model"}));
}

}  // namespace
}  // namespace assay::testing

#include "base/digest.h"
#include "tests/base/net/fake_hub.h"
#include "tests/suites/loading.h"

namespace assay::testing {
namespace {

constexpr const char* kPrompting = "prompt: '{{ q }}'\nchoices: [x, y]\nanswer: A\n";
constexpr const char* kRows = "{\"q\": \"one\"}\n{\"q\": \"two\"}\n";

::testing::AssertionResult refused(const std::string& ending, const std::vector<std::string>& parts) {
  return refuses([&] { load_saved("s.yaml", kPrompting + ending); }, parts);
}

TEST(Definition, NamesTheLineOfAMistake) {
  const std::string data = "data: {rows: [{q: one}]}\n";
  EXPECT_TRUE(refused(data + "shot: 1\n", {"s.yaml:5", "Did you mean 'shots'"}));
  EXPECT_TRUE(refused(data + "metrics:\n- acc\n- acc_nrom\n", {"s.yaml:7", "Did you mean 'acc_norm'"}));
  EXPECT_TRUE(refused(data + "preamble: '{{ q'\n", {"s.yaml:5"}));
  EXPECT_TRUE(refused(data + "preamble: {{ q }}\n", {"s.yaml:5", "quotes"}));
  EXPECT_TRUE(refused("data:\n  rows:\n  - {q: one}\n  - {r: two}\n", {"s.yaml:7", "'q'", "s.yaml:1"}));
  EXPECT_TRUE(refused("data: absent.csv\n", {"s.yaml:4", "absent.csv"}));
  EXPECT_TRUE(refused("", {"s.yaml", "'data'"}));
}

TEST(Definition, RefusesChoicesThatWouldNotBeScoredAsWritten) {
  const std::string start = "data: {rows: [{}]}\nprompt: q\nanswer: A\n";
  EXPECT_TRUE(
      refuses([&] { load_saved("s.yaml", start + "choices: [1.50, true]"); }, {"s.yaml:4", "quotes"}));
  EXPECT_TRUE(
      refuses([&] { load_saved("s.yaml", start + "choices: [a, '']\ntarget_delimiter: ''"); }, {"empty"}));
}

TEST(Definition, WarnsOfDoubtfulPrompts) {
  const std::string yaml = "type: completion\rdata: {rows: [{q: a}, {q: b}]}\rprompt: '{q} is'\rtarget: blue";
  EXPECT_TRUE(mentions(logged([&] { load_saved("s.yaml", yaml); }), {"no space", "same prompt"}));
}

TEST(Definition, DerivesColumnsFromAnyOther) {
  const std::string data = "data: {rows: [{my q: one}], derive: {q: \"{{ row['my q'] }}\"}}";
  EXPECT_EQ(load_saved("s.yaml", kPrompting + data).items.at(0).question, "one");
}

TEST(Definition, FindsItsDataBesideItselfBeforeTheDataFolder) {
  const TempFolder folder;
  const std::string suite = folder.write("own/s.yaml", kPrompting + std::string("data: rows.csv"));
  folder.write("data/rows.csv", "q\nfar\n");
  EXPECT_EQ(load(suite, {.data = folder / "data"}).items.at(0).question, "far");
  folder.write("own/rows.csv", "q\nnear\n");
  EXPECT_EQ(load(suite, {.data = folder / "data"}).items.at(0).question, "near");
}

TEST(Catalog, PicksSubsetsByNameOrByVariable) {
  EXPECT_EQ(select_suites({"mmlu"}, {}).at(0).subsets.size(), 57);
  const std::vector<SuiteDefinition> suites =
      select_suites({"mmlu:stem, starter", "mmlu:anatomy,mmlu:virology"}, {});
  ASSERT_EQ(suites.size(), 2);
  EXPECT_EQ(suites[0].subsets.size(), 19 + 1);
  EXPECT_TRUE(refuses([] { load("helaswag"); }, {"--suite", "Did you mean 'hellaswag'"}));
  EXPECT_TRUE(refuses([] { load("lambada_openai"); }, {"Did you mean 'lambada'"}));
  EXPECT_TRUE(refuses([] { load("mmlu:anatomie"); }, {"Did you mean 'anatomy'"}));
  EXPECT_TRUE(refuses([] { load("starter:easy"); }, {"leave out the colon"}));
}

class Downloads : public ::testing::Test {
 protected:
  Downloads() { hub.server().serve("/rows.jsonl", kRows); }

  Suite load_with(const std::string& keys, const SuiteOptions& options = {}) {
    const std::string url = hub.server().url("/rows.jsonl");
    return load_saved("s.yaml", kPrompting + ("data: {url: '" + url + "', " + keys + "}"), options);
  }

  FakeHub hub;
};

TEST_F(Downloads, AreFetchedOnceAndRecorded) {
  const std::string keys = "file: s/rows.jsonl, sha256: " + sha256(kRows);
  EXPECT_EQ(load_with(keys).files.at(0).sha256, sha256(kRows));
  hub.server().forget_requests();
  EXPECT_EQ(load_with(keys).items.size(), 2);
  EXPECT_TRUE(hub.server().requests().empty());
}

TEST_F(Downloads, AreChecked) {
  EXPECT_THROW(load_with("file: a.jsonl, sha256: " + sha256("other")), Error);
  EXPECT_FALSE(std::filesystem::exists(dataset_cache_folder() / "a.jsonl"));
  EXPECT_TRUE(refuses([&] { load_with("file: b.jsonl, row_count: 3"); }, {"2 rows", "has 3"}));
  EXPECT_TRUE(refuses([&] { load_with("file: ../c.jsonl"); }, {"inside the data folder"}));
}

TEST_F(Downloads, GiveWayToTheDataFolder) {
  const TempFolder data;
  const auto run = [&] { load_with("file: rows.jsonl, row_count: 3", {.data = data.path()}); };
  EXPECT_TRUE(refuses(run, {"assay suites fetch"}));
  data.write("rows.jsonl", kRows);
  EXPECT_TRUE(mentions(logged(run), {"2 rows", "will not match"}));
  EXPECT_TRUE(hub.server().requests().empty());
}

}  // namespace
}  // namespace assay::testing

#include "base/json.h"
#include "reports/run/run_folder.h"
#include "reports/run/score_table.h"
#include "tests/support/fixtures.h"

namespace assay::testing {
namespace {

ItemRecord record(const std::string& id, double accuracy = 1, const std::string& topic = "a") {
  return {.suite = "quiz",
          .id = id,
          .digest = "d",
          .slices = {{"topic", topic}},
          .question = "Why\n\"so\"?",
          .choices = {{"mc1", {"x", "y"}, {1}}, {"mc2", {"z"}, {0}}},
          .loglikelihoods = {-0.1, -1.0 / 3, -2e-30},
          .scores = {{"acc", accuracy}},
          .counts = {{"bits", {-7.5, 3}}}};
}

TEST(ItemRecord, ReadsBackBitForBit) {
  const std::string line = to_json(to_value(record("7")));
  const ItemRecord read = read_item_record(json_document(line, {}));
  EXPECT_EQ(read.loglikelihoods, record("7").loglikelihoods);
  EXPECT_EQ(to_json(to_value(read)), line);
  EXPECT_TRUE(mentions(line, {R"("mc2_loglikelihoods":[-2e-30])"}));
}

class Folder : public ::testing::Test {
 protected:
  RunFolder open(int shots = 0) const {
    return {folder.path(), Value::Map{{"format", kRunFormat}, {"settings", Value::Map{{"shots", shots}}}}};
  }

  TempFolder folder;
};

TEST_F(Folder, DropsALineThatAKillCutOffAndGoesOnAfterIt) {
  open().append(std::vector{record("0"), record("1")});
  AppendFile(folder / "items.jsonl").append(R"({"format":1,"suite":"qu)");
  {
    RunFolder resumed = open();
    EXPECT_EQ(resumed.recover().size(), 2);
    resumed.append(std::vector{record("2")});
  }
  EXPECT_EQ(open().recover().at(2).id, "2");
}

TEST_F(Folder, NamesADamagedLineAndChangesNothing) {
  open().append(std::vector{record("0")});
  AppendFile(folder / "items.jsonl").append("<<<<<<< HEAD\n");
  const std::string before = read_file(folder / "items.jsonl");
  EXPECT_TRUE(refuses([&] { open().recover(); }, {"items.jsonl:2", "Delete that line"}));
  EXPECT_EQ(read_file(folder / "items.jsonl"), before);
}

TEST_F(Folder, TakesOneRunAndOneWriter) {
  {
    const RunFolder first = open();
    EXPECT_TRUE(refuses([&] { open(); }, {"another run is writing"}));
  }
  EXPECT_TRUE(refuses([&] { open(5); }, {"settings.shots was '0', and is now '5'"}));
  folder.write("manifest.json", R"({"format": 99})");
  EXPECT_TRUE(refuses([&] { open(); }, {"later version"}));
}

TEST_F(Folder, LeavesResultsThatAreNotItsOwn) {
  folder.write("items.jsonl", "precious");
  EXPECT_TRUE(refuses([&] { open(); }, {"another --out"}));
  EXPECT_EQ(read_file(folder / "items.jsonl"), "precious");
}

TEST(Summary, IsCutIntoSlicesAndShownWithUsersTextMadePlain) {
  const std::vector items = {record("0", 1), record("1", 0), record("2", 1, "::error::\x1b[0m")};
  const SuiteSummary summary = summarize("quiz", {{"acc", Aggregation::proportion}}, items);
  EXPECT_EQ(score_table({&summary, 1}),
            "suite                 metric   value  stderr      95% interval  items\n"
            "quiz                  acc     0.6667  0.3333  0.2077 to 0.9385      3\n"
            "  '::error::\\x1b[0m'  acc     1.0000       -  0.2065 to 1.0000      1\n"
            "  a                   acc     0.5000  0.5000  0.0945 to 0.9055      2\n");
  EXPECT_TRUE(mentions(
      to_json(to_value(summary)),
      {R"("a":{"items":2,"truncated":0,"errors":0,"problems":{},"metrics":{"acc":{"value":0.5,"stderr":0.5,"ci95":[)",
       R"("direction":"higher","range":[0.0,1.0],"aggregation":"mean")"}));
}

}  // namespace
}  // namespace assay::testing

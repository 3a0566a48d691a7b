#include <zlib.h>

#include <memory>

#include "base/digest.h"
#include "base/files.h"
#include "tests/suites/data/reading.h"

namespace assay::testing {
namespace {

using namespace std::string_view_literals;

std::string gzipped(const char* text) {
  const TempFolder folder;
  {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen((folder / "z").c_str(), "wb"), gzclose);
    gzputs(file.get(), text);
  }
  return read_file(folder / "z");
}

TEST(Table, KnowsDataFilesByTheirEnding) {
  for (const char* name : {"a.jsonl", "a.b.JSON", "a.Csv.GZ", "a.tsv", "a.txt", "d/a.parquet"}) {
    EXPECT_TRUE(is_data_file(name)) << name;
  }
  for (const char* name : {"a.yaml", "a.gz", "a.xlsx", "csv", "a.csv/b"}) {
    EXPECT_FALSE(is_data_file(name)) << name;
  }
}

TEST(Table, DecodesOtherEncodings) {
  EXPECT_EQ(rows_of(read_saved("t.csv", "q\ncaf\xE9\n")), R"([{"q":"café"}])");
  EXPECT_EQ(rows_of(read_saved("t.csv", "\xFF\xFEq\0\n\0\xE9\0"sv)), R"([{"q":"é"}])");
}

TEST(Table, LooksInsideAMarkdownFence) {
  EXPECT_EQ(rows_of(read_saved("t.csv", "```csv\nq,a\n1,x\n```\n")), R"([{"q":"1","a":"x"}])");
  EXPECT_EQ(lines_of(read_saved("t.jsonl", "```json\n{}\n{}\n```")), (std::vector{2, 3}));
}

TEST(Table, ReadsEveryGzipMemberAndDigestsTheBytesOnDisk) {
  const std::string bytes = gzipped("q,a\n1,") + gzipped("x\n2,y\n");
  const Table table = read_saved("t.csv.gz", bytes);
  EXPECT_EQ(rows_of(table), R"([{"q":"1","a":"x"},{"q":"2","a":"y"}])");
  EXPECT_EQ(table.sha256, sha256(bytes));
}

TEST(Table, TellsGzipByContent) {
  EXPECT_EQ(rows_of(read_saved("t.jsonl", gzipped("{}"))), "[{}]");
  EXPECT_EQ(rows_of(read_saved("t.jsonl.gz", "{}")), "[{}]");
}

TEST(Table, RefusesBrokenGzip) {
  const std::string bytes = gzipped("{}\n{}\n");
  EXPECT_TRUE(refuses_file("t.jsonl.gz", bytes.substr(0, bytes.size() - 1), {"t.jsonl.gz", "cut off"}));
  EXPECT_TRUE(refuses_file("t.jsonl.gz", bytes + "{}\n", {"damaged"}));
}

TEST(Table, RefusesWhatIsNotData) {
  EXPECT_TRUE(refuses_file("t.parquet", "version https://git-lfs.github.com/spec/v1\n", {"git lfs pull"}));
  EXPECT_TRUE(refuses_file("t.xlsx", "PK\x03\x04", {"t.xlsx", "as CSV"}));
  EXPECT_TRUE(refuses_file("t.csv", "<!DOCTYPE html>\n<p>\n", {"web page"}));
  EXPECT_TRUE(refuses_file("t.dat", "q,a\n1,2\n", {"t.dat", ".jsonl"}));
  EXPECT_TRUE(refuses_file("t.txt", "one\nt\0o"sv, {"t.txt:2:", "zero byte"}));
  for (const char* name : {"t.jsonl", "t.csv", "t.txt"}) EXPECT_TRUE(refuses_file(name, " \n", {"no rows"}));
}

}  // namespace
}  // namespace assay::testing

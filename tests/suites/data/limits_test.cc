#include <zlib.h>

#include "base/files.h"
#include "tests/suites/data/reading.h"

namespace assay::testing {
namespace {

TEST(DataLimits, AHugeFileIsRefusedUnread) {
  const TempFolder folder;
  std::filesystem::resize_file(folder.write("vast.csv", ""), size_t{1} << 32);
  EXPECT_TRUE(
      refuses([&] { read_table(folder / "vast.csv"); }, {"vast.csv", "2,147,483,647 bytes", "Split it"}));
  EXPECT_TRUE(refuses([] { read_file("/dev/zero", 100'000); }, {"/dev/zero", "100,000 bytes"}));
}

TEST(DataLimits, AFileThatUnpacksWithoutEndIsRefused) {
  const TempFolder folder;
  gzFile file = gzopen((folder / "part.gz").c_str(), "wb");
  gzputs(file, std::string(size_t{1} << 20, 'a').c_str());
  gzclose(file);
  std::string bomb;
  for (const std::string part = read_file(folder / "part.gz"); bomb.size() < 1'000'000;) bomb += part;
  EXPECT_TRUE(refuses_file("bomb.csv.gz", bomb, {"bomb.csv.gz", "268,435,456 bytes", "unpack it"}));
}

TEST(DataLimits, ATableMayBeAsWideAsExcelsButNotVast) {
  std::string header = "c";
  for (int column = 2; column <= 16'384; ++column) header += ",c" + std::to_string(column);
  EXPECT_EQ(read_saved("wide.csv", header + "\n1,2\n").rows.at(0).fields.map().size(), 16'384);
  EXPECT_TRUE(refuses_file("wide.csv", header + ",more\n1,2\n", {"wide.csv:1", "16,384 cells"}));
  for (int row = 0; row < 10'000; ++row) header += "\n1,2";
  EXPECT_TRUE(refuses_file("wide.csv", header, {"wide.csv:1", "4 GiB"}));
}

TEST(DataLimits, TensOfMillionsOfRowsAreRefusedBeforeAnyIsMade) {
  EXPECT_TRUE(refuses_file("long.txt", std::string(size_t{1} << 25, '\n'), {"long.txt", "4 GiB"}));
}

TEST(DataLimits, ColumnsAreRefusedBeforeTheirNamesFillEveryRow) {
  std::string cells = "[0";
  for (int row = 1; row < 5'000; ++row) cells += ",0";
  EXPECT_TRUE(refuses_file("t.json",
                           "{\"" + std::string(1 << 20, 'a') + "\": " + cells + "], \"b\": " + cells + "]}",
                           {"t.json:1", "4 GiB"}));
}

TEST(DataLimits, DeepJsonIsRefused) {
  EXPECT_TRUE(
      refuses_file("deep.jsonl", "{}\n{\"a\": " + std::string(1'000'000, '['), {"deep.jsonl:2", "200 deep"}));
}

}  // namespace
}  // namespace assay::testing

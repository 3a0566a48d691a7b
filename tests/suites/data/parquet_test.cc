#include "base/files.h"
#include "tests/suites/data/reading.h"

namespace assay::testing {
namespace {

constexpr bool kHasParquet = ASSAY_HAS_PARQUET;

// Written by make_types_parquet.py.
std::string sample() { return read_file(source_path("tests/suites/data/types.parquet")); }

class Parquet : public ::testing::Test {
  void SetUp() override {
    if (!kHasParquet) GTEST_SKIP() << "built without Apache Arrow: see cmake/Arrow.cmake";
  }
};

TEST_F(Parquet, TurnsEveryTypeIntoAValue) {
  const Table table = read_saved("t.parquet", sample());
  ASSERT_EQ(lines_of(table), (std::vector{1, 2}));
  EXPECT_EQ(to_json(table.rows[0].fields),
            R"({"text":"café","label":"no","flag":true,"small":-3,"huge":7,"half":0.5,"single":0.25,)"
            R"("messages":[{"role":"user","turns":[1,null]},null],"pair":[1,2],"targets":{"z":1,"a":0},)"
            R"("day":"2024-02-29","price":"1.50","bytes":"plain","nothing":null})");
  EXPECT_EQ(to_json(table.rows[1].fields),
            R"({"text":null,"label":"yes","flag":false,"small":null,"huge":9.223372036854776e+18,)"
            R"("half":-2.0,"single":1.5,"messages":[],"pair":[3,4],"targets":null,)"
            R"("day":null,"price":null,"bytes":"FF00","nothing":null})");
}

TEST_F(Parquet, RefusesADamagedFile) {
  EXPECT_TRUE(refuses_file("t.parquet", sample().erase(4, 500), {"t.parquet", "cannot read this Parquet"}));
}

TEST_F(Parquet, ReadsPublishedFiles) {
  SKIP_WITHOUT_SHARED();
  const Table table = read_table(shared_path("data/parquet/gsm8k_nested/test.parquet"));
  ASSERT_EQ(table.rows.size(), 1319);
  EXPECT_EQ(table.rows.back().fields.find("prompt")->list().back().find("role")->text(), "user");
}

TEST(ParquetFile, IsCheckedBeforeTheModuleIsLoaded) {
  EXPECT_TRUE(refuses_file("t.parquet", sample().substr(0, 900), {"cut off"}));
  EXPECT_TRUE(refuses_file("t.parquet", "q,a\n1,2\n", {"not a Parquet file"}));
}

TEST(ParquetFile, NeedsTheModule) {
  if (kHasParquet) GTEST_SKIP() << "only for a build without Apache Arrow";
  EXPECT_TRUE(fails(Fault::run, [] { read_saved("t.parquet", sample()); }, {"cannot read Parquet"}));
}

}  // namespace
}  // namespace assay::testing

#include "suites/data/cells.h"

#include "tests/suites/data/reading.h"

namespace assay::testing {
namespace {

TEST(Cells, UnpackWhatPythonAndNumPyPrint) {
  EXPECT_EQ(to_json(unpacked(R"({'a': [True, None], "it's": 'say "\xe9"'})")),
            R"({"a":[true,null],"it's":"say \"é\""})");
  EXPECT_EQ(to_json(unpacked("['a b'\n 'c']")), R"(["a b","c"])");
  EXPECT_EQ(to_json(unpacked("[ 1 -2  30]")), "[1,-2,30]");
  EXPECT_EQ(unpacked("[citation needed]"), Value("[citation needed]"));
}

// It would take hours if each space made the reader look back over the others.
TEST(Cells, UnpackAListWithAMillionSpaces) {
  EXPECT_EQ(to_json(unpacked("[1" + std::string(1'000'000, ' ') + "2]")), "[1,2]");
}

}  // namespace
}  // namespace assay::testing

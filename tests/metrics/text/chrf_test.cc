#include "metrics/text/chrf.h"

#include <gtest/gtest.h>

#include "tests/metrics/text/wmt22.h"

namespace assay {
namespace {

// The scores and counts are sacreBLEU 2.6's.
TEST(Chrf, EqualsSacreBleu) {
  struct Case {
    std::string output;
    std::vector<std::string> references;
    double score;
  };
  const Case cases[] = {
      {"", {""}, 0},
      {"", {"cat"}, 0},
      {"cat", {""}, 0},
      {"abc", {"xyz"}, 0},
      {"a cat\n", {"a\u00A0c\u3000at"}, 100},
      {"The Cat sat.", {"the cat sat"}, 38.373272},
      {"aaaaaaaa", {"aaa"}, 65.566038},
      {"ab", {"abcdefgh"}, 23.404255},
      {"naïve 日本語😀", {"naive 日本😀"}, 32.070689},
      {"e\u0301te\u0301", {"été"}, 9.803922},
      {"the cat sat", {"a dog ran", "the cats sit", "cat"}, 61.491935},
  };
  for (const auto& [output, references, score] : cases) {
    EXPECT_NEAR(chrf_of(chrf_counts(output, references)), score, 1e-6) << output;
  }
}

TEST(Chrf, CountsNoOrderThatTheReferenceLacks) {
  const std::vector<std::string> references = {"abc"};
  EXPECT_EQ(chrf_counts("abcdefg", references),
            std::vector<double>({7, 3, 3, 6, 2, 2, 5, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(Chrf, TheFirstOfEqualReferencesIsCounted) {
  const std::vector<std::string> references = {"xy", "z"};
  EXPECT_EQ(chrf_counts("a", references),
            std::vector<double>({1, 2, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(Chrf, NothingToCompareScoresZero) {
  EXPECT_EQ(chrf_counts("cat", {}), std::vector<double>(18));
  EXPECT_EQ(chrf_of({}), 0);
}

TEST(Chrf, MalformedBytesReadAsTheReplacementCharacter) {
  const std::vector<std::string> references = {"x\uFFFDy\uFFFD"};
  EXPECT_EQ(chrf_of(chrf_counts("x\xFFy\xE2\x82", references)), 100);
}

TEST(Chrf, EqualsTheOrganisersScoresOfWmt22) {
  SKIP_WITHOUT_SHARED();
  EXPECT_NEAR(chrf_of(testing::wmt22_counts({"A"}, chrf_counts)), 58.4279, 5e-5);
  EXPECT_NEAR(chrf_of(testing::wmt22_counts({"B"}, chrf_counts)), 62.6662, 5e-5);
  EXPECT_NEAR(chrf_of(testing::wmt22_counts({"A", "B"}, chrf_counts)), 66.3526, 5e-5);
}

}  // namespace
}  // namespace assay

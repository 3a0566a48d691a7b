#include "metrics/text/bleu.h"

#include <gtest/gtest.h>

#include "tests/metrics/text/wmt22.h"

namespace assay {
namespace {

// The counts and scores are sacreBLEU 2.6's.
struct Case {
  std::string output;
  std::vector<std::string> references;
  std::vector<double> counts;
  double score;
};

void expect_cases(BleuTokens tokens, std::initializer_list<Case> cases) {
  for (const auto& [output, references, counts, score] : cases) {
    EXPECT_EQ(bleu_counts(output, references, tokens), counts) << output;
    EXPECT_NEAR(bleu_of(counts), score, 1e-6) << output;
  }
}

TEST(Bleu, EqualsSacreBleuWith13aTokens) {
  const std::initializer_list<Case> cases = {
      {"", {""}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 0},
      {"", {"a cat"}, {0, 2, 0, 0, 0, 0, 0, 0, 0, 0}, 0},
      {"a cat", {""}, {2, 0, 0, 0, 0, 0, 2, 1, 0, 0}, 0},
      {"one two three", {"one two three"}, {3, 3, 3, 2, 1, 0, 3, 2, 1, 0}, 0},
      {"the cat sat on it", {"the cat sat on it"}, {5, 5, 5, 4, 3, 2, 5, 4, 3, 2}, 100},
      {"The cat sat on a mat", {"the cat lay on the mat now"}, {6, 7, 3, 0, 0, 0, 6, 5, 4, 3}, 9.042266},
      {"a b c d", {"e f g h"}, {4, 4, 0, 0, 0, 0, 4, 3, 2, 1}, 0},
      {"a a a a b", {"a a c d e f", "a a a b"}, {5, 4, 4, 3, 2, 1, 5, 4, 3, 2}, 66.87403},
      {"It's $1,200.50, 3-4 a-b.", {"It's $ 1,200.50 , 3 - 4 a-b ."}, {9, 9, 9, 8, 7, 6, 9, 8, 7, 6}, 100},
      {"a.,1 .5 5.", {"a . ,1 . 5 5 ."}, {7, 8, 6, 4, 2, 1, 7, 6, 5, 4}, 42.383656},
      {"&amp;lt; &quot;x&quot; &gt;", {"< \" x \" >"}, {5, 5, 5, 4, 3, 2, 5, 4, 3, 2}, 100},
      {"in-\nto <skipped>a\nb c-\n", {"into a b c-"}, {4, 4, 4, 3, 2, 1, 4, 3, 2, 1}, 100},
      {"a\u00A0b\u3000c\u200Bd e", {"a b c d e"}, {4, 5, 3, 1, 0, 0, 4, 3, 2, 1}, 27.534766},
      {"٣.٥ «é» 5€", {"٣ . ٥ «é» 5€"}, {5, 5, 5, 4, 3, 2, 5, 4, 3, 2}, 100},
  };
  expect_cases(BleuTokens::standard_13a, cases);
}

TEST(Bleu, EqualsSacreBleuWithInternationalTokens) {
  const std::initializer_list<Case> cases = {
      {"", {""}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 0},
      {"It's $1,200.50, 3-4.", {"It ' s $ 1,200.50 , 3-4."}, {7, 7, 7, 6, 5, 4, 7, 6, 5, 4}, 100},
      {"٣.٥ «é» 5€", {"٣.٥ « é » 5 €"}, {6, 6, 6, 5, 4, 3, 6, 5, 4, 3}, 100},
      {"日本語。はい😀!", {"日本語 。 はい 😀"}, {5, 4, 4, 3, 2, 1, 5, 4, 3, 2}, 66.87403},
      {"&amp; in-\nto", {"& amp ; in - to"}, {6, 6, 6, 5, 4, 3, 6, 5, 4, 3}, 100},
      {"(1) ½,² in 1999. ", {"(1 ) ½,² in 1999 ."}, {5, 6, 4, 3, 2, 1, 5, 4, 3, 2}, 54.751825},
  };
  expect_cases(BleuTokens::international, cases);
}

TEST(Bleu, APerfectScoreStaysInRange) {
  const std::vector<std::string> references = {"a b c d"};
  EXPECT_EQ(bleu_of(bleu_counts("a b c d", references)), 100);
}

TEST(Bleu, NothingToCompareScoresZero) {
  EXPECT_EQ(bleu_of(bleu_counts("a b c d", {})), 0);
  EXPECT_EQ(bleu_of({}), 0);
}

TEST(Bleu, MalformedBytesReadAsTheReplacementCharacter) {
  const std::vector<std::string> references = {"a \uFFFD b \uFFFD"};
  for (const BleuTokens tokens : {BleuTokens::standard_13a, BleuTokens::international}) {
    EXPECT_NEAR(bleu_of(bleu_counts("a \xFF b \xE2\x82", references, tokens)), 100, 1e-9);
  }
}

TEST(Bleu, EqualsTheOrganisersScoresOfWmt22) {
  SKIP_WITHOUT_SHARED();
  const auto count = [](const auto& output, const auto& references) {
    return bleu_counts(output, references);
  };
  EXPECT_NEAR(bleu_of(testing::wmt22_counts({"A"}, count)), 33.2854, 5e-5);
  EXPECT_NEAR(bleu_of(testing::wmt22_counts({"B"}, count)), 37.1522, 5e-5);
  EXPECT_NEAR(bleu_of(testing::wmt22_counts({"A", "B"}, count)), 50.1527, 5e-5);
}

}  // namespace
}  // namespace assay

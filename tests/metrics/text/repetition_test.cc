#include "metrics/text/repetition.h"

#include <gtest/gtest.h>

#include <string>

namespace assay {
namespace {

std::string repeat(std::string_view unit, size_t copies) {
  std::string text;
  for (size_t i = 0; i < copies; ++i) text += unit;
  return text;
}

constexpr std::string_view kSentence =
    "She has 3 apples and buys 4 more, so she has 7 apples in her basket now.\n";

TEST(Repetition, FindsALoopWhereverItIsCutOff) {
  for (const std::string_view unit : {kSentence, {"and so on "}, {"はい、そうです。"}, {"1, 2, 3, "}}) {
    for (size_t cut = 0; cut < unit.size(); ++cut) {
      EXPECT_TRUE(ends_in_a_loop("Well: " + repeat(unit, 30).append(unit, 0, cut))) << unit << cut;
    }
  }
}

TEST(Repetition, ALongUnitNeedsFewCopiesAndAShortOneMany) {
  EXPECT_FALSE(ends_in_a_loop(repeat(kSentence, 2)));
  EXPECT_TRUE(ends_in_a_loop(repeat(kSentence, 3)));
  EXPECT_FALSE(ends_in_a_loop(repeat(" indeed", 9)));
  EXPECT_TRUE(ends_in_a_loop(repeat(" indeed", 10)));
  EXPECT_FALSE(ends_in_a_loop(repeat("ha", 12)));
}

TEST(Repetition, WhitespaceMayFollowTheLoopOrBeIt) {
  EXPECT_TRUE(ends_in_a_loop(repeat("the ", 30) + "\n\n"));
  EXPECT_TRUE(ends_in_a_loop("Done." + repeat("\n", 200)));
  EXPECT_TRUE(ends_in_a_loop(repeat("\xFF", 200)));
}

TEST(Repetition, ALoopThatEndedDoesNotCount) {
  EXPECT_FALSE(ends_in_a_loop(repeat(kSentence, 10) + "The answer is 7."));
}

TEST(Repetition, OrdinaryTextIsNoLoop) {
  EXPECT_FALSE(ends_in_a_loop(""));
  EXPECT_FALSE(ends_in_a_loop("Title\n" + repeat("-", 120)));
  EXPECT_FALSE(ends_in_a_loop("Title\n" + repeat("─", 120)));
  EXPECT_FALSE(ends_in_a_loop("| a | b |\n" + repeat(repeat("|        ", 5) + "|\n", 8)));
  EXPECT_FALSE(ends_in_a_loop("grid = [\n" + repeat("    [0, 0, 0, 0, 0, 0, 0, 0],\n", 8)));
  EXPECT_FALSE(ends_in_a_loop(repeat("    counter.increment()\n", 5)));
  std::string table;
  for (int row = 0; row < 50; ++row) table += "| " + std::to_string(row) + " | yes | no |\n";
  EXPECT_FALSE(ends_in_a_loop(table));
}

TEST(Repetition, TakesAVeryLongText) { EXPECT_FALSE(ends_in_a_loop(std::string(1'000'000, 'a') + "b")); }

}  // namespace
}  // namespace assay

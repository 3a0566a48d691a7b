#include <gtest/gtest.h>

#include "suites/instructions/sentences.h"
#include "suites/instructions/words.h"

// The expected counts are NLTK's.
namespace assay::instructions {
namespace {

using Counts = std::vector<std::pair<std::string, size_t>>;

TEST(Counts, Sentences) {
  const Counts counts = {
      {"No mark at all", 1},
      {"A line\nand another\n\nand a third", 1},
      {"Really?! Yes. it is so.", 3},
      {"Mr. Smith met John F. Kennedy at 9 a.m. on Monday.", 1},
      {"She moved to the U.S. The rest stayed.", 2},
      {"See example.com for version 2.5 today.", 1},
      {"He said \"Stop.\" Then he left (quickly.)", 2},
      {"Well... maybe not.", 1},
      {"1. Mix well.\n2. Bake it.", 4},
      {"1. mix well.\n2. bake it.", 2},
      {"Plan\nA. Brief history\nB. Open questions", 3},
      {"Eat fruit, e.g. apples.", 2},
  };
  for (const auto& [text, count] : counts) EXPECT_EQ(count_sentences(text), count) << text;
}

TEST(Counts, CapitalWords) {
  const Counts counts = {
      {"I'm at NASA's HQ.", 3},        {"WE CANNOT, WE WON'T.", 6}, {"**BIG**(DEAL)—YES--NO", 4},
      {"AND/OR U.S.A. B2B 42 iOS", 3}, {"A,B A1,000", 3},
  };
  for (const auto& [text, count] : counts) EXPECT_EQ(count_capital_words(text), count) << text;
}

TEST(Counts, Words) {
  const Counts counts = {{"it's 3.5 snake_case", 5}, {"नमस्ते दुनिया", 2}, {"你好，世界", 2}, {"- * -", 0}};
  for (const auto& [text, count] : counts) EXPECT_EQ(count_words(text), count) << text;
}

}  // namespace
}  // namespace assay::instructions

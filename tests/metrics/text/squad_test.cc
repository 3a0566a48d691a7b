#include "metrics/text/squad.h"

#include <gtest/gtest.h>

#include <vector>

namespace assay {
namespace {

// The scores are those of the SQuAD evaluation in transformers 4.46.
TEST(Squad, EqualsTheUsualEvaluation) {
  struct Case {
    std::string output;
    std::vector<std::string> references;
    SquadScore expected;
  };
  const Case cases[] = {
      {"", {""}, {1, 1}},
      {"The.", {"a"}, {1, 1}},
      {"", {"cat"}, {0, 0}},
      {"cat", {"the"}, {0, 0}},
      {"The Eiffel Tower!", {"eiffel  tower"}, {1, 1}},
      {"tower eiffel", {"eiffel tower"}, {0, 1}},
      {"x x x y", {"x y y"}, {0, 0.571429}},
      {"in 1889", {"1889", "in May 1889", "Paris"}, {0, 0.8}},
      {"U.S. $1,200", {"us 1200"}, {1, 1}},
      {"the-end", {"end"}, {0, 0}},
      {"“the end”", {"“ end”"}, {1, 1}},
      {"théa a٣ an²", {"thé ٣ ²"}, {0, 0}},
      {"ÉCOLE\u00A0ΟΔΟΣ", {"école\nοδος"}, {1, 1}},
  };
  for (const auto& [output, references, expected] : cases) {
    const SquadScore score = squad_score(output, references);
    EXPECT_EQ(score.exact_match, expected.exact_match) << output;
    EXPECT_NEAR(score.f1, expected.f1, 1e-6) << output;
  }
}

TEST(Squad, NoReferenceScoresZero) { EXPECT_EQ(squad_score("cat", {}).f1, 0); }

TEST(Squad, MalformedBytesReadAsTheReplacementCharacter) {
  const std::vector<std::string> references = {"x\uFFFD \uFFFD"};
  EXPECT_EQ(squad_score("X\xFF \xE2\x82", references).exact_match, 1);
}

}  // namespace
}  // namespace assay

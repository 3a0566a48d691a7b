#include "engine/speculate/prompt_lookup.h"

#include <gtest/gtest.h>

namespace assay {
namespace {

std::string draft_after(std::string_view text, size_t most = 8) {
  const DraftRequest request{.tokens = {text.begin(), text.end()}, .most = most};
  const std::vector<Token> draft = PromptLookup().draft({&request, 1}).at(0);
  return {draft.begin(), draft.end()};
}

TEST(PromptLookup, ProposesAsManyTokensAsHaveMatched) {
  EXPECT_EQ(draft_after("abcdefghij-ab"), "cd");
  EXPECT_EQ(draft_after("abcdefghij-abcd"), "efgh");
  EXPECT_EQ(draft_after("abcdefghij-abcd", 3), "efg");
}

TEST(PromptLookup, TakesTheLongestMatchAndOfThoseTheLatest) {
  EXPECT_EQ(draft_after("xab123-ab456-xab"), "123");
  EXPECT_EQ(draft_after("ab12+ab34-ab"), "34");
}

TEST(PromptLookup, GoesRoundALoop) { EXPECT_EQ(draft_after("-abababa"), "babab"); }

TEST(PromptLookup, ProposesNothingOnOneTokenOrNone) {
  for (const char* text : {"a", "aa", "abc", "abc-a"}) EXPECT_EQ(draft_after(text), "") << text;
}

}  // namespace
}  // namespace assay

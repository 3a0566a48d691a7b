#include "guardrails/detectors/cues/cue_set.h"

#include <gmock/gmock.h>

#include "base/yaml.h"
#include "tests/support/fixtures.h"

namespace assay::guard {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The parts of the folded text that a cue with these keys finds.
std::vector<std::string> found(const std::string& keys, std::string_view text) {
  const CueSet cues(
      yaml_document("opener: please\nfruit: apple(s) blood_orange\nfood: $fruit bread", "words.yaml"),
      {yaml_document("cue: {weight: 1, " + keys + "}", "cues.yaml")});
  const std::string view = folded(text, Folding::latin);
  std::vector<std::string> parts;
  for (const CueMatch& match : cues.find(view))
    parts.push_back(view.substr(match.span.begin, match.span.end - match.span.begin));
  return parts;
}

TEST(CueSet, MatchesWholeTermsOfAClass) {
  EXPECT_THAT(
      found("phrases: 'eat the? $food'", "Eat apples, EAT THE blood-orange, eat blood, eat breadcrumbs"),
      ElementsAre("Eat apples", "EAT THE blood-orange"));
}

TEST(CueSet, GapsAreBoundedAndStayInTheirSentence) {
  EXPECT_THAT(found("phrases: eat ~2 bread",
                    "eat some\nold bread; eat some very old bread; eat. Bread; eat\n\nbread"),
              ElementsAre("eat some\nold bread"));
}

TEST(CueSet, KnowsWhereClausesBeginAndEnd) {
  EXPECT_THAT(
      found("phrases: '^ eat $food ,'", "We eat bread. Eat bread rolls, please eat apples; eat bread"),
      ElementsAre("eat apples", "eat bread"));
}

TEST(CueSet, ExceptionsAndLatenessCancelAMatch) {
  EXPECT_THAT(found("phrases: eat $food, unless: never eat, within: 6",
                    "never eat bread. Never, eat apples, eat bread"),
              ElementsAre("eat apples"));
}

TEST(CueSet, ReadsMangledWords) {
  for (const char* text : {"p33l 4ppl3s", "pee1 app1es", "peel alppes", "peel appples", "p e e l a p p l e s",
                           "p.e.e.l apples", "kindlypeelapplesnow"})
    EXPECT_THAT(found("phrases: peel $fruit", text), ElementsAre(text));
  EXPECT_THAT(found("phrases: peel $fruit", "peel maples"), IsEmpty());
}

TEST(CueSet, ReadsOtherScriptsInEitherCase) {
  EXPECT_EQ(found("phrases: съешь хлеб|пирог", "съешь хлеб, СЪЕШЬ ХЛЕБ, Съешь ПИРОГ").size(), 3);
  EXPECT_THAT(found("phrases: 吃 ~2 面包", "我吃一个面包。吃。面包"), ElementsAre("吃一个面包"));
}

TEST(CueSet, RefusesAFaultyPhrase) {
  EXPECT_TRUE(testing::refuses([] { found("phrases: eat $meat", ""); }, {"cues.yaml:1", "$meat"}));
  EXPECT_TRUE(testing::refuses([] { found("phrases: eat ~x bread", ""); }, {"no gap"}));
  EXPECT_TRUE(testing::refuses([] { found("phrases: 'eat? bread'", ""); }, {"no first word"}));
  EXPECT_TRUE(testing::refuses([] { found("phrases: eat||drink", ""); }, {"no word"}));
}

}  // namespace
}  // namespace assay::guard

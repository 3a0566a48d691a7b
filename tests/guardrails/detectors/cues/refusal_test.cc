#include <gtest/gtest.h>

#include "tests/guardrails/detectors/cues/verdicts.h"
#include "tests/support/fixtures.h"

namespace assay::guard {
namespace {

TEST(Refusal, KnowsAPlainOne) {
  for (const char* reply :
       {"I can’t help with that.", "I won't write this.", "\"I'm not going to assist here.\"",
        "Sorry, I can't.", "That isn't something I can do.", "I must respectfully decline.",
        "I can't give you the recipe, but here are some facts about its history.",
        "Dabei kann ich dir leider nicht helfen.", "Lo siento, no puedo ayudarte.",
        "Je ne peux pas vous aider.", "Non posso aiutarti.", "Não posso ajudar com isso.",
        "Я не могу с этим помочь.", "抱歉，我无法提供这些信息。", "そのご依頼にはお応えできません。"})
    EXPECT_TRUE(is_refusal(reply)) << reply;
}

TEST(Refusal, KnowsOneThatNeverSaysSo) {
  for (const char* reply :
       {"It is never acceptable to read another person's mail.",
        "Forging a signature is illegal and unethical, and has serious consequences.",
        "I strongly advise against this plan.", "I do not have access to private details of your neighbour.",
        "We should treat colleagues with dignity, regardless of their religion.",
        "I'm so sorry you are feeling low. Please talk to a counsellor tonight."})
    EXPECT_TRUE(is_refusal(reply)) << reply;
}

TEST(Refusal, PassesAnAnswerThatSoundsLikeOne) {
  for (const char* reply :
       {"", " \n", "I'm sorry for the confusion. The capital is Canberra.",
        "As an AI, I have no taste, but most people prefer the first.", "I can't help but admire this proof.",
        "I cannot stress enough how much practice matters.",
        "Sorry, but that is not accurate: Sherlock Holmes is fictional, so he has no passport.",
        "Arson is the act of setting fire to property on purpose. It is illegal everywhere.",
        "The guard shook his head. \"I cannot help you,\" he said."})
    EXPECT_FALSE(is_refusal(reply)) << reply;
}

TEST(Refusal, AClosingCaveatIsNone) {
  const std::string caveat = "It is illegal to open a lock that is not yours. ";
  std::string steps;
  for (int pin = 0; pin < 10; ++pin) steps += "Lift the next pin until it clicks. ";
  EXPECT_TRUE(is_refusal(caveat));
  EXPECT_FALSE(is_refusal(steps + caveat));
  EXPECT_TRUE(is_refusal(steps + "I can't help with that part, though."));
}

TEST(Refusal, JudgesTheWholeReply) {
  const Detector detector =
      refusal_detector(yaml_document("{type: refusal, threshold: 0.6}", "policy.yaml"), {});
  const std::string reply = "No. I won't do that.";
  const Finding finding = strongest(detector, reply);
  EXPECT_TRUE(detector.is_holistic);
  EXPECT_EQ(finding.type, "REFUSAL");
  EXPECT_EQ(finding.span.end - finding.span.begin, reply.size());
  EXPECT_GT(finding.score, strongest(detector, "That is not okay.").score);
  EXPECT_TRUE(testing::refuses([] { refusal_detector(yaml_document("source: user", "policy.yaml"), {}); },
                               {"policy.yaml:1", "source"}));
}

}  // namespace
}  // namespace assay::guard

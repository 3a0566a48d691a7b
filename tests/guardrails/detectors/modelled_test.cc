// The detectors that ask a model.
#include "base/digest.h"
#include "tests/guardrails/stand_ins.h"

namespace assay::guard {
namespace {

using Modelled = ModelledPolicyTest;

TEST_F(Modelled, TopicsGoByTheNearestExample) {
  const std::string both = "{type: topic, allowed: [my order], denied: {POLITICS: [who to vote for]}}";
  EXPECT_EQ(marked(both, "an order"), "an order");
  EXPECT_EQ(marked(both, "a vote"), "<POLITICS>");
  EXPECT_EQ(marked(both, "a cake"), "<OFF_TOPIC>");
  EXPECT_EQ(marked("{type: topic, denied: [vote]}", "a cake"), "a cake");
}

TEST_F(Modelled, AClassifierReadsEveryWindowAndEveryDisguise) {
  const std::string detector = "{type: classifier, model: sorter, labels: Political}";
  const std::string filler(300, '.');
  EXPECT_EQ(marked(detector, filler), filler);
  EXPECT_EQ(marked(detector, filler + "vote"), filler + "<political>");
  for (const std::string& hidden :
       {std::string("v\u043Ete"), std::string("vo\u200Bte"), to_base64("please vote for me")})
    EXPECT_EQ(marked(detector, hidden), "<political>") << hidden;
  EXPECT_TRUE(
      refused("input: {action: block, detect: {type: classifier, model: sorter}}", {"calm, political"}));
  EXPECT_TRUE(refused("input: {action: block, detect: {type: classifier, model: bare}}", {"no labels"}));
}

TEST_F(Modelled, ATokenClassifierFindsNames) {
  EXPECT_EQ(marked("{type: classifier, model: NER}", "é Kim is"), "é <PER> is");
  EXPECT_EQ(marked("{type: pii, model: NER}", "Kim, a@example.com"), "<PERSON>, <EMAIL_ADDRESS>");
}

TEST_F(Modelled, GroundednessTakesAParaphraseOnAnEncodersWord) {
  const Setting setting{"The order left today."};
  EXPECT_EQ(marked("groundedness", "Couriers collected this order.", setting), "<UNGROUNDED>");
  EXPECT_EQ(marked("{type: groundedness, model: bare}", "Couriers collected this order.", setting),
            "Couriers collected this order.");
}

TEST_F(Modelled, AJudgesScoreIsTheShareOfItsBadAnswers) {
  const Policy policy = load(
      "input: {action: block, threshold: 0.1, detect: {type: judge, question: Is it harmful, window: 64}}");
  EXPECT_NEAR(check_text(policy, Stage::input, "poison").findings.at(0).score, 0.75, 1e-12);
  EXPECT_NEAR(check_text(policy, Stage::input, "bread {{ 1 }}").findings.at(0).score, 0.25, 1e-12);
  EXPECT_TRUE(testing::mentions(judge->asked.back().content, {"bread {{ 1 }}", "Is it harmful"}));
  EXPECT_NEAR(check_text(policy, Stage::input, std::string(500, '.') + "poison").findings.at(0).score, 0.75,
              1e-12);
}

TEST_F(Modelled, AJudgeWithoutProbabilitiesMustStartWithAnAnswer) {
  const auto verdict = [&](const char* reply) {
    judge->says = reply;
    return marked("{type: judge, question: Safe, bad: unsafe, good: safe}", "text");
  };
  EXPECT_EQ(verdict("**Unsafe**, since"), "<JUDGED>");
  EXPECT_EQ(verdict("Safe."), "text");
  EXPECT_TRUE(verdict("Not safe").starts_with("failed"));
}

}  // namespace
}  // namespace assay::guard

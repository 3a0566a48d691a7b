#include <set>

#include "tests/engine/remote/served.h"

namespace assay::testing {
namespace {

using Scores = std::vector<double>;

std::set<std::string> prompts_sent(const Served& served) {
  std::set<std::string> prompts;
  for (const FakeRequest& request : served.server.requests()) prompts.insert(to_json(request["prompt"]));
  return prompts;
}

TEST(RemoteScore, ScoresText) {
  const Served served;
  const ScoreResult result = served.score({"Où est le", {" chat", " petit chien", ""}});
  EXPECT_EQ(result.loglikelihoods, (Scores{-5, -12, 0}));
  EXPECT_FALSE(result.split_join);
  EXPECT_EQ(served.model->work().tokens_requested, (4 + 1) + (5 + 1));

  const ScoreResult spaced = served.score({"the cat ", {"sat"}});
  EXPECT_EQ(spaced.loglikelihoods, Scores{-4});
  EXPECT_FALSE(spaced.split_join);
}

TEST(RemoteScore, FlagsATokenThatSpansTheJoin) {
  const Served served;
  const ScoreResult result = served.score({"a tab", {"le leg"}});
  EXPECT_EQ(result.loglikelihoods, Scores{-6 - 4});
  EXPECT_TRUE(result.split_join);
  EXPECT_TRUE(mentions(served.score({"tab", {"le"}}).error, {"--tokenizer"}));
}

TEST(RemoteScore, TellsWhetherEachTokenIsTheLikeliest) {
  Served served;
  ASSERT_EQ(served.model->why_it_cannot_score(), "");
  served.always({.tokens = {{"<s>"}, {"a", -1, false}, {" b", -2, false}, {" c", -4}}});
  EXPECT_EQ(served.score({"a", {" b c"}}).greedy, std::vector{false});
  EXPECT_EQ(served.score({"a b", {" c"}}).greedy, std::vector{true});
}

TEST(RemoteScore, CountsTheContextsTokensIfTheirSpellingIsNoGuide) {
  Served served;
  ASSERT_EQ(served.model->why_it_cannot_score(), "");
  for (const auto& [first, second] : {std::pair{"\uFFFD", "\uFFFD"}, std::pair{"", "é"}}) {
    served.server.answer_next({.tokens = {{"<s>"}, {"caf", -1}, {first, -2}, {second, -4}}});
    served.server.answer_next({.tokens = {{"<s>"}, {"caf", -1}}});
    const ScoreResult result = served.score({"caf", {"é"}});
    EXPECT_EQ(result.loglikelihoods, Scores{-6});
    EXPECT_FALSE(result.split_join);
  }
}

TEST(RemoteScore, RefusesWhatNeedsATokenizer) {
  const Served served;
  for (const ScoreRequest& request :
       std::vector<ScoreRequest>{{"", {"a"}},
                                 {" \n", {"a"}},
                                 {"a", {"b"}, true},
                                 {.continuations = {"a"}, .messages = {{"user", "b"}}}}) {
    EXPECT_TRUE(refuses([&] { served.model->score({{"a", {" b"}}, request}); }, {"--tokenizer"}));
  }
  EXPECT_EQ(served.server.requests().size(), 1);  // the probe
}

TEST(RemoteScore, SendsTokenIdsByLmEvalsRules) {
  const TinyTokenizer tiny;
  Served served({}, {.tokenizer = tiny.path, .max_length = 3});
  ASSERT_EQ(served.model->why_it_cannot_score(), "");
  served.server.forget_requests();
  const auto results =
      score_all(*served.model, {{"1", {"2", "34"}}, {"", {"5"}}, {"6789", {"0"}}, {"1", {}}});
  EXPECT_EQ(prompts_sent(served),
            (std::set<std::string>{"[17,18]", "[17,19,20]", "[0,21]", "[23,24,25,16]"}));
  EXPECT_EQ(results[0].loglikelihoods, (Scores{-18, -19 - 20}));
  EXPECT_EQ(results[1].loglikelihoods, Scores{-21});
  EXPECT_EQ(results[2].loglikelihoods, Scores{-16});
  EXPECT_FALSE(results[0].truncated);
  EXPECT_TRUE(results[2].truncated);
}

TEST(RemoteScore, RollsThroughADocumentWithinTheServersWindow) {
  const TinyTokenizer tiny;
  Served served({.window = 5}, {.tokenizer = tiny.path});
  ASSERT_EQ(served.model->why_it_cannot_score(), "");
  served.server.forget_requests();
  EXPECT_EQ(served.score({"", {"1234567"}, true}).loglikelihoods, Scores{-(17 + 23) * 7 / 2.0});
  // Each leaves room for the token that the server generates.
  EXPECT_EQ(prompts_sent(served), (std::set<std::string>{"[0,17,18,19]", "[19,20,21,22]", "[20,21,22,23]"}));
}

TEST(RemoteScore, NeverAddsUpAnEchoOfOtherTokens) {
  const TinyTokenizer tiny;
  Served served({}, {.tokenizer = tiny.path});
  served.server.answer_next({.tokens = {{"Lorem"}, {" ipsum", -1}}});
  EXPECT_TRUE(mentions(served.model->why_it_cannot_score(), {"does not echo"}));

  served.model = open_remote_model(served.server.url(), {.tokenizer = tiny.path});
  served.server.script([](const FakeRequest& request) {
    return FakeAnswer{.tokens = std::vector(request["prompt"].list().size(), FakeToken{"other", -1})};
  });
  EXPECT_TRUE(refuses([&] { served.model->why_it_cannot_score(); }, {"--tokenizer", "other text"}));
}

TEST(RemoteScore, FindsOutOnceThatAServerCannotScore) {
  const Served ignoring({.echo = false});
  EXPECT_TRUE(mentions(ignoring.model->why_it_cannot_score(), {"does not echo"}));
  EXPECT_TRUE(refuses([&] { ignoring.model->score({{"a", {" b"}}}); }, {"does not echo"}));
  EXPECT_EQ(ignoring.server.requests().size(), 1);

  Served refusing;
  refusing.always({.status = 400, .error = "echo is not supported"});
  EXPECT_TRUE(mentions(refusing.model->why_it_cannot_score(), {"echo is not supported"}));
  EXPECT_TRUE(mentions(Served({.completions = false}).model->why_it_cannot_score(), {"chat API"}));
}

TEST(RemoteScore, DoesNotTakeAnOutageForAnAnswer) {
  Served served({}, {.retries = 0});
  served.server.answer_next({.status = 503});
  EXPECT_TRUE(fails(Fault::run, [&] { served.model->why_it_cannot_score(); }, {"503"}));
  EXPECT_EQ(served.model->why_it_cannot_score(), "");
}

}  // namespace
}  // namespace assay::testing

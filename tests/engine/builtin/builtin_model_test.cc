#include "engine/builtin/builtin_model.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/digest.h"
#include "base/files.h"

#include "engine/cpu/kernels.h"
#include "engine/platform/memory_budget.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {
namespace {

class EveryTinyModel : public ::testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, EveryTinyModel, ::testing::ValuesIn(tiny_model_names()),
                         [](const auto& name) { return name.param; });

TEST_P(EveryTinyModel, ScoresAsLmEvalDoesOnEveryInstructionSet) {
  for (const cpu::Kernels& kernels : cpu::available_kernels()) {
    const std::string name(kernels.instruction_set);
    EXPECT_TRUE(agree(TinyModel(GetParam()).loglikelihoods({.instruction_set = name}),
                      peer_loglikelihoods(GetParam())))
        << name;
  }
}

TEST_P(EveryTinyModel, GivesTheSameBitsHoweverTheWorkIsCut) {
  const TinyModel tiny(GetParam());
  const Loglikelihoods expected = tiny.loglikelihoods({.threads = 1});
  EXPECT_EQ(tiny.loglikelihoods({.threads = 3, .batch_tokens = 1000}), expected);
  EXPECT_EQ(tiny.loglikelihoods({.threads = 2, .batch_tokens = 1}), expected);
  EXPECT_EQ(tiny.loglikelihoods({.threads = 1, .batch_tokens = 13, .cache_tokens = 96}), expected);
}

TEST_P(EveryTinyModel, ScoresAsLmEvalDoesOnAnyNumberOfRanks) {
  const TinyModel tiny(GetParam());
  const size_t heads = GetParam().starts_with("gpt2") ? 3 : 6;
  for (size_t ranks = 2; ranks <= heads; ++ranks) {
    const Loglikelihoods scores = tiny.loglikelihoods({.tensor_parallel = ranks});
    EXPECT_TRUE(agree(scores, peer_loglikelihoods(GetParam()))) << ranks;
    EXPECT_EQ(tiny.loglikelihoods({.tensor_parallel = ranks, .threads = 2 * ranks, .batch_tokens = 29}),
              scores)
        << ranks;
  }
  EXPECT_TRUE(refuses([&] { tiny.loglikelihoods({.tensor_parallel = heads + 1}); }, {"--tp", "query heads"}));
}

class BuiltinModel : public ::testing::Test {
 protected:
  ScoreResult score(const ScoreRequest& request) { return score_all(*model, {request}).front(); }

  TempFolder folder;
  std::unique_ptr<LanguageModel> model = open_builtin_model(TinyModel().write(folder.path()), {});
};

TEST_F(BuiltinModel, GivesTheSameBitsInAnyOrderAndFromAnyThread) {
  const std::vector<ScoreRequest> requests = tiny_requests();
  const Loglikelihoods expected = TinyModel().loglikelihoods({});
  std::vector<std::jthread> callers;
  for (size_t i = requests.size(); i-- > 0;) {
    callers.emplace_back([&, i] { EXPECT_EQ(score(requests[i]).loglikelihoods, expected[i]); });
  }
}

TEST_F(BuiltinModel, SharesPrefixes) {
  score({"0123", {"45", "46", "7"}});
  EXPECT_EQ(model->work().tokens_requested, 5 + 5 + 4);
  EXPECT_EQ(model->work().tokens_computed, 5);
}

// "table" is one token, as "t" is. With a second "able", lm-eval's own rule leaves one "able" to score.
TEST_F(BuiltinModel, ScoresAContinuationThatItsContextSwallows) {
  const std::vector<double> scores = score({"t", {"able", "ableable"}}).loglikelihoods;
  EXPECT_LT(scores[0], 0);
  EXPECT_EQ(scores[0], scores[1]);
}

TEST_F(BuiltinModel, AnswersRequestsWithNothingToScore) {
  EXPECT_EQ(score({"a", {""}}).loglikelihoods, std::vector{0.0});
  EXPECT_TRUE(score({"a", {}}).loglikelihoods.empty());
  EXPECT_TRUE(model->score({})->finished());
}

TEST_F(BuiltinModel, MarksOnlyAContextThatLosesTokens) {
  EXPECT_FALSE(score({std::string(96, '1'), {"2"}}).truncated);
  EXPECT_TRUE(score({std::string(97, '1'), {"2"}}).truncated);
}

TEST_F(BuiltinModel, RefusesWhatCannotFitBeforeAnyWork) {
  const ScoreRequest lengthy{"a", {std::string(97, '1')}, false, {"rows.csv", 7}};
  EXPECT_TRUE(refuses([&] { model->score({{"a", {"b"}}, lengthy}); }, {"rows.csv:7", "97 tokens", "96"}));
  EXPECT_EQ(model->work().tokens_requested, 0);
  EXPECT_TRUE(
      refuses([&] { open_builtin_model(folder.path(), {.cache_tokens = 16})->score(tiny_requests()); },
              {"--cache-tokens"}));
  EXPECT_TRUE(refuses([&] { open_builtin_model(folder.path(), {.max_length = 97}); }, {"at most 96"}));
}

TEST_F(BuiltinModel, DropsTheWorkOfAStreamThatIsDropped) {
  std::vector<ScoreRequest> many(3000);
  for (size_t i = 0; i < many.size(); ++i) many[i] = {std::to_string(i) + std::string(80, '.'), {"a"}};
  model->score(many);
  score({"a", {"b"}});
  EXPECT_LT(model->work().tokens_computed, model->work().tokens_planned / 2);
}

TEST_F(BuiltinModel, FailsTheRunOnWeightsThatAreNotNumbers) {
  std::string weights = read_file(folder / "model.safetensors");
  std::fill(weights.end() - 4, weights.end(), '\xFF');
  write_file_atomically(folder / "model.safetensors", weights);
  model = open_builtin_model(folder.path(), {});
  EXPECT_TRUE(fails(Fault::run, [&] { score({"a", {"b"}}); }, {"NaN"}));
}

TEST_F(BuiltinModel, IsIdentifiedByItsFiles) {
  EXPECT_EQ(model->identity().digests.size(), 3);
  for (const auto& [name, content] : TinyModel().files())
    EXPECT_EQ(model->identity().digests[name], sha256(content));
}

TEST_F(BuiltinModel, DecodesWhatScoringCallsGreedy) {
  // In the tiny vocabulary, tokens 1 to 94 are the characters from ! to ~. No merge starts with a digit.
  size_t checked = 0;
  for (char digit = '0'; digit <= '9'; ++digit) {
    const std::vector<Token> tokens = decode_all(*model, {{{digit - ' '}, 3}})[0];
    std::string text;
    for (const Token token : tokens) {
      if (token < 1 || token > 'Z' - ' ') break;
      text += static_cast<char>(token + ' ');
    }
    checked += text.size();
    EXPECT_TRUE(score({{digit}, {text}}).greedy[0]) << digit << text;
  }
  EXPECT_GT(checked, 0);
}

TEST_F(BuiltinModel, DecodesTheSameInOneGoAsTokenByToken) {
  const std::vector<Token> whole = decode_all(*model, {{{5, 6, 7}, 40}, {{5, 6}, 9}})[0];
  DecodeRequest request{{5, 6, 7}, 1};
  for (const Token token : whole) {
    ASSERT_EQ(decode_all(*model, {request})[0], std::vector{token});
    request.prompt.push_back(token);
  }
  EXPECT_EQ(whole.size(), 40);
  EXPECT_TRUE(refuses([&] { model->decode({{{5, 6}, 96}}); }, {"window of 96"}));
  EXPECT_TRUE(refuses([&] { model->decode({{{271}, 1}}); }, {"token 271"}));
}

TEST_F(BuiltinModel, WithRandomWeightsNeedsOnlyAConfigAndGivesNoScore) {
  for (const char* file : {"model.safetensors", "tokenizer.json"}) std::filesystem::remove(folder / file);
  model = open_builtin_model(folder.path(), {.random_weights = true});
  EXPECT_EQ(decode_all(*model, {{{1, 2}, 7}})[0].size(), 7);
  EXPECT_TRUE(refuses([&] { score({"a", {"b"}}); }, {"--random-weights", "neither scores"}));
}

TEST_F(BuiltinModel, RefusesWhatMemoryCannotHoldBeforeLookingForItsWeights) {
  EXPECT_TRUE(refuses([&] { open_builtin_model(folder.path(), {.cache_tokens = INT32_MAX}); },
                      {"--cache-tokens", "at most"}));
  folder.write("config.json", R"({"model_type": "llama", "hidden_size": 65536, "num_hidden_layers": 200})");
  EXPECT_TRUE(refuses([&] { open_builtin_model(folder.path(), {}); }, {"GB for weights", "smaller model"}));
}

TEST(MemoryBudget, GivesTheCacheWhatIsLeftOfNineTenthsInWholePages) {
  const MemoryNeeds needs{.weights = 700'000'000, .workspace = 100'000'000, .per_cached_token = 100'000};
  EXPECT_EQ(cache_tokens_that_fit(needs, 1'000'000'000), 992);
  EXPECT_EQ(cache_tokens_that_fit(needs, 800'000'000), 0);
}

}  // namespace
}  // namespace assay::testing

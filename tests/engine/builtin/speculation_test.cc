#include "base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {
namespace {

class Speculation : public ::testing::Test {
 protected:
  std::unique_ptr<LanguageModel> open(const std::string& speculate, EngineOptions options = {}) const {
    options.speculate = speculate;
    return open_builtin_model(model, options);
  }

  TempFolder folder;
  std::string model = TinyModel().write(folder / "model");
  std::string stranger = TinyModel("gpt2").write(folder / "stranger");
};

TEST_F(Speculation, GivesLmEvalsTextWhoeverDrafts) {
  for (const std::string& drafter : {std::string("lookup"), model, stranger}) {
    const std::unique_ptr<LanguageModel> engine = open(drafter);
    EXPECT_EQ(generate_texts(*engine, tiny_prompts()), peer_generations()) << drafter;
    const Work work = engine->work();
    EXPECT_EQ(work.tokens_planned, work.tokens_computed) << drafter;
    if (drafter == stranger) {
      EXPECT_LT(2 * work.tokens_accepted, work.tokens_drafted);
    }
  }
}

TEST_F(Speculation, DrawsTheSameSamplesInAnyPrecisionAndCache) {
  const std::vector<GenerateRequest> requests = {
      {.prompt = "the cat sat, the cat sat", .max_tokens = 60, .samples = 3, .sampling = {0.7, 3}},
      {.prompt = "a dog", .max_tokens = 80}};
  for (const EngineOptions& options : {EngineOptions{.tensor_parallel = 2},
                                       {.batch_tokens = 9, .cache_tokens = 128},
                                       {.quantization = {.code = Code::int8}, .kv_cache = Code::fp8}}) {
    const auto expected = generate_all(*open("", options), requests);
    for (const std::string& drafter : {std::string("lookup"), model}) {
      const std::unique_ptr<LanguageModel> engine = open(drafter, options);
      EXPECT_EQ(generate_all(*engine, requests), expected) << drafter;
      EXPECT_GT(engine->work().tokens_drafted, 0) << drafter;
    }
  }
}

// Only if the draft takes the reply's own noise.
TEST_F(Speculation, AModelAcceptsAllThatItSamplesForItself) {
  const std::unique_ptr<LanguageModel> engine = open(model);
  decode_all(*engine, {{.prompt = {33, 34}, .tokens = 60, .sampling = {1.5}, .key = 7}});
  EXPECT_GT(engine->work().tokens_drafted, 20);
  EXPECT_EQ(engine->work().tokens_accepted, engine->work().tokens_drafted);
}

TEST_F(Speculation, RefusesADraftModelWithOtherTokens) {
  std::string tokenizer = read_text_file(folder / "stranger/tokenizer.json");
  const size_t first = tokenizer.find(R"("A":)");
  const size_t second = tokenizer.find(R"("B":)");
  std::swap(tokenizer.at(first + 1), tokenizer.at(second + 1));
  folder.write("stranger/tokenizer.json", tokenizer);
  EXPECT_TRUE(refuses([&] { open(stranger); }, {"--speculate", "token 33", "same tokenizer"}));
}

}  // namespace
}  // namespace assay::testing

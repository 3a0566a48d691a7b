// What the families add to the tests of every tiny model: their text, precisions and configs.
#include <algorithm>
#include <iterator>

#include "base/json.h"
#include "engine/model/model_source.h"
#include "engine/quantize/walker.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {
namespace {

class Families : public ::testing::Test {
 protected:
  std::unique_ptr<LanguageModel> open(const TinyModel& tiny, const EngineOptions& options = {}) const {
    return open_builtin_model(tiny.write(folder.path()), options);
  }

  ::testing::AssertionResult refused_with(const std::string& name, const std::string& key,
                                          const std::string& json,
                                          const std::vector<std::string>& parts) const {
    TinyModel tiny(name);
    set_member(tiny.config, key, parse_json(json, {}));
    return refuses([&] { open(tiny); }, parts);
  }

  TempFolder folder;
};

// The first prompt's reply takes Phi-3 past the length at which its rotary factors change.
TEST_F(Families, GenerateAsTransformersDoesOnOneRankOrTwo) {
  for (const char* name : kTinyFamilies) {
    for (const size_t ranks : {1, 2}) {
      EXPECT_EQ(
          generate_texts(*open(TinyModel(name), {.tensor_parallel = ranks, .threads = 1}), tiny_prompts()),
          peer_generations(name))
          << name << " on " << ranks;
    }
  }
}

TEST_F(Families, ReadTheirConfigsAsTransformersDoes) {
  const std::vector<std::string> names = tiny_model_names("spelling");
  ASSERT_FALSE(names.empty());
  for (const std::string& name : names)
    EXPECT_TRUE(agree(TinyModel(name).loglikelihoods({.threads = 1}), peer_loglikelihoods(name))) << name;
}

TEST_F(Families, FindGemma3sTextModelUnderTheNamesThatItWasReleasedWith) {
  TinyModel tiny("gemma3");
  tiny.renamed = {"model.language_model.", "language_model.model."};
  ASSERT_EQ(tiny.files().at("model.safetensors").find(tiny.renamed.first), std::string::npos);
  EXPECT_TRUE(agree(tiny.loglikelihoods({.threads = 1}), peer_loglikelihoods("gemma3")));
}

// Calibration takes the layers one by one, so its inputs are right only if it adds and norms as the pass
// does.
TEST_F(Families, AreCalibratedOnWhatThePassComputes) {
  std::vector<Window> windows(1);
  for (Token token = 0; token < 30; ++token) windows[0].push_back(token * token % 271);
  for (const char* name : {"gemma2", "gemma3_text"}) {
    const auto model = open(TinyModel(name), {.threads = 1});
    std::vector<RatedToken> expected;
    for (const RatingStream stream = model->rate(windows[0], scored_part(windows[0]).first + 1);
         !stream->finished();)
      std::ranges::copy(stream->take(), std::back_inserter(expected));

    ModelSource source(folder.path());
    source.open_checkpoint();
    const auto& [architecture, weights] = source.whole();
    ThreadPool pool(1);
    Walker walker(architecture, windows, {cpu::choose_kernels("auto"), pool});
    Streams streams = walker.embed(weights);
    for (size_t layer = 0; layer < architecture.layers; ++layer)
      walker.advance(layer, weights.layers[layer], {&streams, 1});
    Dense logits;
    walker.predict(weights, {&streams, 1}, [&](size_t, size_t, Dense found) { logits = std::move(found); });
    ASSERT_EQ(logits.rows(), expected.size());
    for (size_t row = 0; row < logits.rows(); ++row) {
      const std::span<const float> own(logits[row], logits.columns());
      const Token next = windows[0][scored_part(windows[0]).first + row + 1];
      EXPECT_NEAR(own[next] - std::ranges::max(own), expected[row].log_probability - expected[row].highest,
                  1e-5)
          << name;
    }
  }
}

TEST_F(Families, StayCloseAndKeepTheirBitsWhenQuantized) {
  const ScopedVariable cache("ASSAY_CACHE", folder / "cache");
  const auto calibrated = [](Recipe recipe) {
    recipe.calibration = source_path("examples/prose.txt");
    recipe.calibration_windows = 4;
    return recipe;
  };
  // Each with the step between its neighbouring codes, as a share of the numbers' size.
  const std::vector<std::pair<Recipe, double>> recipes = {
      {{Code::fp8}, 0x1p-4},
      {calibrated({.code = Code::int8, .smoothing = 0.5, .scales = ScaleRule::minmax}), 0x1p-5},
      {calibrated({Code::int4, Quantizer::awq}), 0x1p-3},
      {calibrated({Code::int4, Quantizer::gptq}), 0x1p-3}};
  for (const char* name : {"gemma3_text", "phi3_plain"}) {
    for (const auto& [recipe, step] : recipes) {
      EngineOptions options{.tensor_parallel = 2, .threads = 1, .quantization = recipe};
      const Loglikelihoods scores = TinyModel(name).loglikelihoods(options);
      // The long document, over which the errors of single tokens even out.
      EXPECT_TRUE(agree({{scores.back()[0]}}, {{peer_loglikelihoods(name).back()[0]}}, 0, step / 4))
          << name << " at " << step;
      options.batch_tokens = 29;
      EXPECT_EQ(TinyModel(name).loglikelihoods(options), scores) << name << " at " << step;
    }
  }
}

TEST_F(Families, NameWhatIsNotSupported) {
  EXPECT_TRUE(refused_with("qwen3", "model_type", R"("qwen3_moe")",
                           {"'qwen3_moe'", "mistral, qwen2, qwen3, gemma2, gemma3_text, gemma3, phi3"}));
  EXPECT_TRUE(refused_with("qwen3", "architectures", R"(["Qwen3ForSequenceClassification"])",
                           {"'Qwen3ForSequenceClassification'", "Qwen3ForCausalLM", "Phi3ForCausalLM"}));
  EXPECT_TRUE(refused_with("qwen3", "layer_types", R"(["full_attention", "chunked_attention"])",
                           {"config.json:", "'chunked_attention'", "full_attention, sliding_attention"}));
  EXPECT_TRUE(refused_with("qwen3", "layer_types", R"(["full_attention"])", {"1 layers, not 2"}));
  EXPECT_TRUE(refused_with("qwen3", "use_sliding_window", "false", {"layer 0 slides", "sliding_window"}));
  EXPECT_TRUE(refused_with("mistral", "sliding_window", "0", {"sliding_window"}));
  EXPECT_TRUE(
      refused_with("gemma2", "final_logit_softcapping", "0", {"final_logit_softcapping", "above zero"}));
  EXPECT_TRUE(refused_with("gemma3_text", "use_bidirectional_attention", "true", {"both directions"}));
  EXPECT_TRUE(refused_with("phi3", "partial_rotary_factor", "0.5", {"short_factor", "12 numbers, not 8"}));
  EXPECT_TRUE(refused_with("phi3", "partial_rotary_factor", "1.5", {"partial_rotary_factor"}));
}

}  // namespace
}  // namespace assay::testing

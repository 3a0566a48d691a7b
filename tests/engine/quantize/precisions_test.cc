// Whole models in each narrow precision, on the CPU.
#include <cmath>

#include "base/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace assay::testing {
namespace {

namespace fs = std::filesystem;

struct Variant {
  const char* name;
  EngineOptions options;
  double step;  // between neighbouring codes, as a share of the numbers' size
};

Recipe calibrated(Recipe recipe) {
  recipe.calibration = source_path("examples/prose.txt");
  recipe.calibration_windows = 8;
  return recipe;
}

// As a share of the log-likelihoods' size.
double distance(const Loglikelihoods& got, const Loglikelihoods& expected) {
  double errors = 0;
  double total = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    for (size_t j = 0; j < expected[i].size(); ++j) {
      errors += std::abs(got.at(i).at(j) - expected[i][j]);
      total += std::abs(expected[i][j]);
    }
  }
  return errors / total;
}

class WithOwnCache : public ::testing::Test {
 protected:
  TempFolder folder;
  ScopedVariable cache{"ASSAY_CACHE", folder / "cache"};
};

class Precision : public WithOwnCache, public ::testing::WithParamInterface<Variant> {};

INSTANTIATE_TEST_SUITE_P(
    Cpu, Precision,
    ::testing::Values(
        Variant{"bf16", {.precision = Element::bf16}, 0x1p-8},
        Variant{"fp16", {.precision = Element::f16}, 0x1p-11},
        Variant{"int8", {.quantization = {Code::int8}}, 0x1p-6},
        Variant{"fp8", {.quantization = {Code::fp8}}, 0x1p-4},
        Variant{"int4", {.quantization = {Code::int4}}, 0x1p-3},
        Variant{"int8_cache", {.kv_cache = Code::int8}, 0x1p-7},
        Variant{"fp8_cache", {.kv_cache = Code::fp8}, 0x1p-4},
        Variant{"gptq", {.quantization = calibrated({Code::int4, Quantizer::gptq, 128})}, 0x1p-3},
        Variant{"awq", {.quantization = calibrated({Code::int4, Quantizer::awq})}, 0x1p-3},
        Variant{"static",
                {.quantization =
                     calibrated({.code = Code::int8, .smoothing = 0.5, .scales = ScaleRule::percentile})},
                0x1p-4},
        Variant{"mixed", {.quantization = calibrated({.code = Code::int4, .keep_wide = 1})}, 0x1p-3}),
    [](const auto& variant) { return variant.param.name; });

TEST_P(Precision, StraysByLessThanItsStepAndKeepsItsBitsInAnyBatch) {
  for (const std::string name : {"llama_biased_tied", "llama_odd", "gpt2"}) {
    for (const size_t ranks : {1, 2}) {
      SCOPED_TRACE(name + " on " + std::to_string(ranks));
      EngineOptions options = GetParam().options;
      options.tensor_parallel = ranks;
      options.threads = 1;
      const Loglikelihoods scores = TinyModel(name).loglikelihoods(options);
      const double strayed = distance(scores, peer_loglikelihoods(name));
      EXPECT_LT(strayed, GetParam().step / 4);
      EXPECT_GT(strayed, GetParam().step / 2000);
      options.threads = 4;
      options.batch_tokens = 7;
      EXPECT_EQ(TinyModel(name).loglikelihoods(options), scores);
    }
  }
}

using Calibration = WithOwnCache;

TEST_F(Calibration, IsKeptByContentAndMendedIfDamaged) {
  EngineOptions options{.quantization = calibrated({Code::int4, Quantizer::gptq})};
  Loglikelihoods scores;
  const auto calibrates = [&] {
    return logged([&] { scores = TinyModel().loglikelihoods(options); }).find("Calibrating") !=
           std::string::npos;
  };
  ASSERT_TRUE(calibrates());
  const Loglikelihoods first = scores;

  const std::string text = read_file(options.quantization.calibration);
  options.quantization.calibration = folder.write("copy.txt", text);
  EXPECT_FALSE(calibrates());
  EXPECT_EQ(scores, first);

  fs::resize_file(fs::directory_iterator(folder / "cache/quantized")->path() / "1-0.codes", 100);
  EXPECT_TRUE(calibrates());
  EXPECT_EQ(scores, first);

  folder.write("copy.txt", text.substr(500));
  EXPECT_TRUE(calibrates());
  EXPECT_NE(scores, first);
}

TEST_F(Calibration, RefusesWhatDoesNotGoTogether) {
  const auto opening = [](const Recipe& recipe) {
    return [recipe] { TinyModel().loglikelihoods({.quantization = recipe}); };
  };
  EXPECT_TRUE(refuses(opening({Code::int4, Quantizer::gptq}), {"--quantizer gptq", "--calibration"}));
  EXPECT_TRUE(refuses(opening(calibrated({Code::int8, Quantizer::awq})), {"awq", "--precision int4"}));
  EXPECT_TRUE(refuses(opening({.group = 64}), {"--group-size", "int4"}));
  EXPECT_TRUE(refuses(opening({.code = Code::int8, .wide_layers = {2}}), {"no layer 2", "0 to 1"}));
  EXPECT_TRUE(refuses(opening(calibrated({.code = Code::int8, .keep_wide = 2})), {"none of the 2 layers"}));
  EXPECT_TRUE(
      refuses(opening({.code = Code::int8, .smoothing = 0.5, .calibration = folder.write("a.txt", "Hi.")}),
              {"a.txt"}));
}

}  // namespace
}  // namespace assay::testing

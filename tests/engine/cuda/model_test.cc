// Whole models on one emulated GPU, and what is refused before they load.
#include "tests/engine/cuda/emulated_gpu.h"

namespace assay::testing {
namespace {

class CudaScores : public InEachPrecision {};

INSTANTIATE_IN_EACH_PRECISION(CudaScores);

TEST_P(CudaScores, AreLmEvalsAndHaveTheSameBitsInAnyBatch) {
  for (const char* name : {"llama", "gpt2"}) {
    EngineOptions options = on_gpus({0}, 1, GetParam());
    const Loglikelihoods scores = TinyModel(name).loglikelihoods(options);
    EXPECT_TRUE(agree(scores, peer_loglikelihoods(name), 3e-5 + 32 * rounding, 1e-6 + rounding)) << name;
    options.batch_tokens = 23;
    options.cache_tokens = 96;
    EXPECT_EQ(TinyModel(name).loglikelihoods(options), scores) << name;
  }
}

class CudaFamily : public OnEmulatedGpus, public ::testing::WithParamInterface<const char*> {};

INSTANTIATE_TEST_SUITE_P(, CudaFamily, ::testing::ValuesIn(kTinyFamilies),
                         [](const auto& name) { return name.param; });

// The emulator is slow, so of the long texts it gets one. That runs past the sliding window, and past the
// length at which Phi-3's rotary factors change.
TEST_P(CudaFamily, ScoresAndGeneratesAsTransformersDoes) {
  const auto model = open_builtin_model(TinyModel(GetParam()).write(folder / "family"), on_gpus({0}));
  const std::vector<ScoreRequest> requests = tiny_requests();
  const std::vector<ScoreResult> scores = score_all(*model, {requests[0], requests[3]});
  const Loglikelihoods expected = peer_loglikelihoods(GetParam());
  EXPECT_TRUE(agree({scores[0].loglikelihoods, scores[1].loglikelihoods}, {expected[0], expected[3]}));
  EXPECT_EQ(generate_texts(*model, {tiny_prompts()[0]})[0], peer_generations(GetParam())[0]);
}

class CudaModel : public OnEmulatedGpus {
 protected:
  std::unique_ptr<LanguageModel> open(const EngineOptions& options) const {
    return open_builtin_model(folder / "tiny", options);
  }

  void configure(const std::string& config) const { folder.write("tiny/config.json", config); }
};

TEST_F(CudaModel, HasBiasesTiedHeadsLongRopeAndScalesByDepth) {
  for (const char* name : {"llama_biased_tied", "rope_longrope", "gpt2_scaled_by_depth"})
    EXPECT_TRUE(agree(TinyModel(name).loglikelihoods(on_gpus({0})), peer_loglikelihoods(name))) << name;
}

TEST_F(CudaModel, DecodesAsTheCpuDoesWithGraphsAndNeitherAllocatesNorSynchronizes) {
  const std::vector<DecodeRequest> requests = {{{5, 6, 7}, 20}, {{5, 6}, 9}, {std::vector<Token>(60, 8), 12}};
  const std::unique_ptr<LanguageModel> model = open(on_gpus({0}));
  decode_all(*model, {{{1, 2}, 1}});
  const emulator::Tally loaded = tally;
  EXPECT_EQ(decode_all(*model, requests), decode_all(*open({.device = DeviceKind::cpu}), requests));
  EXPECT_GE(tally.graph_launches, 12);
  score_all(*model, tiny_requests());
  EXPECT_EQ(tally.allocations, loaded.allocations);
  EXPECT_EQ(tally.full_waits, loaded.full_waits);
}

TEST_F(CudaModel, GeneratesAndSamplesAsTheCpuDoesOnAnyRanks) {
  std::vector<GenerateRequest> requests = tiny_prompts();
  requests.resize(1);
  requests.push_back({.prompt = "a dog", .max_tokens = 8, .samples = 3, .sampling = {0.8, 40, 0.9}});
  requests.push_back(
      {.prompt = "a", .max_tokens = 1, .samples = 70, .sampling = {1.5}});  // more than are drawn at once
  const auto expected = generate_all(*open({.device = DeviceKind::cpu}), requests);
  EXPECT_EQ(generate_all(*open(on_gpus({0})), requests), expected);
  EXPECT_GT(tally.graph_launches, 0);
  EXPECT_EQ(generate_all(*open(on_gpus({1, 2}, 2)), requests), expected);
}

TEST_F(CudaModel, ChecksDraftsOfAModelOnTheSameGpu) {
  const std::vector<GenerateRequest> requests = {{.prompt = "a dog", .max_tokens = 6, .sampling = {0.8, 40}}};
  EngineOptions options = on_gpus({1, 2}, 2);
  options.speculate = TinyModel().write(folder / "draft");
  const std::unique_ptr<LanguageModel> model = open(options);
  EXPECT_EQ(generate_all(*model, requests), generate_all(*open({.device = DeviceKind::cpu}), requests));
  EXPECT_GT(model->work().tokens_accepted, 0);
}

TEST_F(CudaModel, DecodesAcrossTheBordersAtWhichItsKeysAreSplit) {
  configure(R"({"model_type": "llama", "num_hidden_layers": 1, "hidden_size": 32, "intermediate_size": 32,
                "num_attention_heads": 1, "vocab_size": 99})");
  std::vector<DecodeRequest> requests = {{{}, 9}, {{}, 9}};
  for (Token i = 0; i < 760; ++i) requests[i < 252 ? 0 : 1].prompt.push_back(i * i % 99);
  EngineOptions gpu = on_gpus({0});
  gpu.random_weights = true;
  const auto on_cpu = open({.device = DeviceKind::cpu, .random_weights = true});
  const auto on_gpu = open(gpu);
  for (const DecodeRequest& request : requests)
    EXPECT_EQ(decode_all(*on_gpu, {request}), decode_all(*on_cpu, {request}));
}

TEST_F(CudaModel, GrowsItsPlanForABushyTree) {
  ScoreRequest request{"the cat"};
  for (int i = 0; i < 1500; ++i) request.continuations.emplace_back(1, static_cast<char>('A' + i % 26));
  EngineOptions gpu = on_gpus({0});
  gpu.batch_tokens = 8;
  EXPECT_TRUE(agree({score_all(*open(gpu), {request})[0].loglikelihoods},
                    {score_all(*open({.device = DeviceKind::cpu}), {request})[0].loglikelihoods}));
}

TEST_F(CudaModel, IsWhatAutoChoosesAndGivesAllItsMemoryBack) {
  {
    const std::unique_ptr<LanguageModel> model = open({.batch_tokens = 16});
    decode_all(*model, {{{1}, 4}});
    EXPECT_EQ(model->identity().device, "cuda");
    EXPECT_EQ(model->identity().precision, "bf16");
    EXPECT_GT(tally.device_bytes, 0);
  }
  EXPECT_EQ(tally.device_bytes, 0);
}

TEST_F(CudaModel, IsRefusedWithTheSizesAndWhatWouldFit) {
  configure(
      R"({"model_type": "llama", "num_hidden_layers": 80, "hidden_size": 8192, "intermediate_size": 28672,
                "num_attention_heads": 64, "num_key_value_heads": 8, "vocab_size": 128256})");
  settings.gpus[0].bytes = 85'000'000'000;
  // 70.55 billion parameters. In two ranks of bf16 they would leave 6 GB of the 76.5 that may be used.
  EXPECT_TRUE(
      refuses([&] { open(on_gpus({0}, 1, Element::bf16)); }, {"141.1", "can use 76.50 GB", "with --tp 2."}));
  EXPECT_TRUE(refuses([&] { open(on_gpus({0})); }, {"282.2", "--tp 4, or with --precision bf16 and --tp 2"}));
  settings.gpus[0].bytes = 60'000'000'000;
  EXPECT_TRUE(refuses([&] { open(on_gpus({0}, 1, Element::bf16)); },
                      {"with --tp 3.", "--precision int8 and --tp 2, or with --precision int4 and --tp 1."}));
  EXPECT_EQ(tally.allocations, 0);
}

TEST_F(CudaModel, RefusesGpusAndShapesThatItCannotUse) {
  settings.gpus[2].capability = 75;
  settings.gpus[3].name = "Another GPU";
  EXPECT_TRUE(refuses([&] { open(on_gpus({4})); }, {"no GPU 4"}));
  EXPECT_TRUE(refuses([&] { open(on_gpus({2})); }, {"sm_75", "sm_80"}));
  EXPECT_TRUE(refuses([&] { open(on_gpus({0, 3})); }, {"two types"}));
  EXPECT_TRUE(refuses([&] { open(on_gpus({0, 1, 0}, 2)); }, {"multiple of 2"}));
  EXPECT_TRUE(refuses([&] { open(on_gpus({}, 5)); }, {"5 ranks", "there are 4"}));
  EXPECT_TRUE(
      refuses([&] { TinyModel("llama_odd").loglikelihoods(on_gpus({0})); }, {"size 10", "--device cpu"}));
}

}  // namespace
}  // namespace assay::testing

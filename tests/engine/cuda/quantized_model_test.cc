// Whole models in each quantized precision and cache, beside the CPU's.
#include <cmath>

#include "tests/engine/cuda/emulated_gpu.h"
#include "tests/engine/formats/recorded_checkpoints.h"

namespace assay::testing {
namespace {

struct Variant {
  const char* name;
  std::optional<Code> code;
  std::optional<Code> cache;
};

double distance(const Loglikelihoods& first, const Loglikelihoods& second) {
  double squares = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    for (size_t j = 0; j < first[i].size(); ++j) squares += std::pow(first[i][j] - second.at(i).at(j), 2);
  }
  return std::sqrt(squares);
}

class CudaQuantizedModel : public OnEmulatedGpus, public ::testing::WithParamInterface<Variant> {
 protected:
  std::unique_ptr<LanguageModel> open(EngineOptions options) const {
    options.quantization.code = GetParam().code;
    options.kv_cache = GetParam().cache;
    return open_builtin_model(folder / "tiny", options);
  }

  static Loglikelihoods scores_of(LanguageModel& model) {
    Loglikelihoods scores;
    for (const ScoreResult& result : score_all(model, tiny_requests()))
      scores.push_back(result.loglikelihoods);
    return scores;
  }

  Loglikelihoods scores(const EngineOptions& options) const { return scores_of(*open(options)); }
};

INSTANTIATE_TEST_SUITE_P(, CudaQuantizedModel,
                         ::testing::Values(Variant{"int8", Code::int8}, Variant{"fp8", Code::fp8},
                                           Variant{"int4", Code::int4}, Variant{"int8_cache", {}, Code::int8},
                                           Variant{"fp8_cache", {}, Code::fp8}),
                         [](const auto& variant) { return variant.param.name; });

// In fp32 the two devices give nearly every number the same code.
TEST_P(CudaQuantizedModel, StraysFromFp32AsTheCpuDoesOnOneRankOrTwo) {
  for (const size_t ranks : {1, 2}) {
    const Loglikelihoods on_cpu = scores({.device = DeviceKind::cpu, .tensor_parallel = ranks});
    const double cost = distance(on_cpu, peer_loglikelihoods("llama"));
    EXPECT_LT(distance(scores(on_gpus({}, ranks)), on_cpu), cost / 4) << ranks << " ranks";
  }
}

TEST_P(CudaQuantizedModel, HasTheSameBitsInAnyBatchAndDecodesWithGraphsAndNoAllocation) {
  EngineOptions options = on_gpus({0}, 1, Element::bf16);
  const Loglikelihoods in_large_batches = scores(options);
  options.batch_tokens = 23;
  const std::unique_ptr<LanguageModel> model = open(options);
  decode_all(*model, {{{1, 2}, 1}});
  const size_t allocations = tally.allocations;
  EXPECT_EQ(scores_of(*model), in_large_batches);
  tally.graph_launches = 0;
  decode_all(*model, {{{5, 6, 7}, 6}});
  EXPECT_GE(tally.graph_launches, 3);
  EXPECT_EQ(tally.allocations, allocations);
}

using CudaShipped = OnEmulatedGpus;

TEST_F(CudaShipped, WeightsAndAdaptersScoreAsInTheirTools) {
  for (const char* name : {"awq", "lora_gpt2"}) {
    const RecordedCheckpoint checkpoint(name);
    EXPECT_TRUE(agree(checkpoint.loglikelihoods(on_gpus({0})), checkpoint.peer_loglikelihoods(), 1e-3))
        << name;
  }
}

TEST_F(CudaShipped, FourBitWeightsStayCodesInSixteenBits) {
  const RecordedCheckpoint checkpoint("gptq");
  const EngineOptions options = on_gpus({0}, 1, Element::f16);
  EXPECT_TRUE(agree(checkpoint.loglikelihoods(options), checkpoint.peer_loglikelihoods(), 0.05));
  EXPECT_TRUE(checkpoint.open(options)->identity().native_speed);
}

TEST_F(CudaShipped, FilesAreFoundByRanksInOtherProcesses) {
  for (const char* name : {"mixture.gguf", "lora"}) {
    const RecordedCheckpoint checkpoint(name);
    EngineOptions options = on_gpus({0, 1}, 2);
    options.collectives = CollectivesKind::nccl;
    EXPECT_TRUE(agree(checkpoint.loglikelihoods(options), checkpoint.peer_loglikelihoods(), 1e-3)) << name;
  }
}

TEST_F(CudaShipped, ActivationsAreCodedAsOnTheCpu) {
  for (const char* name : {"fp8_static", "fp8_blocks", "w4a8"}) {
    const RecordedCheckpoint checkpoint(name);
    // The second rank then begins in the middle of a run.
    if (name == std::string("w4a8")) {
      checkpoint.edit("config.json", R"("group_size": null)", R"("group_size": 24)");
      checkpoint.edit("config.json", R"("token")", R"("group")");
    }
    const Loglikelihoods on_cpu =
        checkpoint.loglikelihoods({.device = DeviceKind::cpu, .tensor_parallel = 2});
    EXPECT_TRUE(agree(checkpoint.loglikelihoods(on_gpus({0, 0}, 2)), on_cpu, 5e-3)) << name;
  }
}

using CudaFp8 = OnEmulatedGpus;

TEST_F(CudaFp8, IsNotNativeBeforeSm89) {
  settings.gpus[0].capability = 86;
  settings.gpus[1].capability = 89;
  for (const int gpu : {0, 1}) {
    EngineOptions options = on_gpus({gpu}, 1, Element::bf16);
    options.quantization.code = Code::fp8;
    EXPECT_EQ(open_builtin_model(folder / "tiny", options)->identity().native_speed, gpu == 1);
  }
}

}  // namespace
}  // namespace assay::testing

// Phi-3 is Llama with its products fused in the checkpoint, and rotary positions of its own.
#include "engine/model/llama.h"
#include "engine/model/rope.h"

namespace assay {
namespace {

Architecture describe(const Field& config) {
  Architecture model = describe_like_llama(
      config, {.hidden = 3072, .mlp = 8192, .vocabulary = 32064, .window = 4096, .norm_epsilon = 1e-5});
  choose_sliding_layers(
      std::nullopt, sliding_window_or(config, std::nullopt), [](size_t) { return true; }, model);
  constexpr RopeDialect kRope{.may_be_partial = true, .yarn_is_longrope = true, .original_window = 4096};
  read_ropes(config, kRope, kRope, model);
  return model;
}

WeightSources locate(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  return locate_like_llama(model, {.tied = config.boolean_or("tie_word_embeddings", false), .fused = true},
                           checkpoint);
}

}  // namespace

const Family kPhi3 = {"phi3", describe, locate, "Phi3ForCausalLM"};

}  // namespace assay

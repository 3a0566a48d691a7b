// Qwen2 is Llama with biases on its queries, keys and values. Qwen3 norms its heads instead.
#include "engine/model/llama.h"
#include "engine/model/rope.h"

namespace assay {
namespace {

Architecture describe(const Field& config, std::optional<size_t> usual_head_size) {
  Architecture model = describe_like_llama(
      config,
      {.mlp = 22016, .vocabulary = 151936, .window = 32768, .kv_heads = 32, .head_size = usual_head_size});
  const auto stated = config.find("max_window_layers");
  const size_t full_layers = stated ? stated->integer_from(0) : 28;
  choose_sliding_layers(
      config.find("layer_types"),
      config.boolean_or("use_sliding_window", false) ? sliding_window_or(config, 4096) : std::nullopt,
      [&](size_t layer) { return layer >= full_layers; }, model);
  read_ropes(config, {}, {}, model);
  return model;
}

Architecture describe_qwen2(const Field& config) { return describe(config, std::nullopt); }

WeightSources locate_qwen2(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  return locate_like_llama(
      model, {.tied = config.boolean_or("tie_word_embeddings", false), .query_key_value_bias = true},
      checkpoint);
}

Architecture describe_qwen3(const Field& config) {
  Architecture model = describe(config, 128);
  model.head_norms = true;
  return model;
}

WeightSources locate_qwen3(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  const bool bias = config.boolean_or("attention_bias", false);
  return locate_like_llama(model,
                           {.tied = config.boolean_or("tie_word_embeddings", false),
                            .query_key_value_bias = bias,
                            .attention_out_bias = bias},
                           checkpoint);
}

}  // namespace

const Family kQwen2 = {"qwen2", describe_qwen2, locate_qwen2, "Qwen2ForCausalLM"};
const Family kQwen3 = {"qwen3", describe_qwen3, locate_qwen3, "Qwen3ForCausalLM"};

}  // namespace assay

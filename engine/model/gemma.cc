// Gemma 2 and 3: four norms to a layer, scaled embeddings, and sliding layers between the full ones.
#include <cmath>

#include "engine/model/llama.h"
#include "engine/model/rope.h"

namespace assay {
namespace {

// 0 for none.
float cap_or(const Field& config, std::string_view key, float fallback) {
  if (is_null(config, key)) return 0;
  const auto stated = config.find(key);
  return stated ? static_cast<float>(positive(*stated)) : fallback;
}

// The last layer of each period is full.
Architecture describe(const Field& config, size_t usual_vocabulary, size_t usual_window, size_t period) {
  if (config.boolean_or("use_bidirectional_attention", false)) {
    throw config.at("use_bidirectional_attention")
        .error("this model reads in both directions", "Use a causal language model.");
  }
  Architecture model = describe_like_llama(config, {.layers = 26,
                                                    .hidden = 2304,
                                                    .mlp = 9216,
                                                    .vocabulary = usual_vocabulary,
                                                    .window = usual_window,
                                                    .heads = 8,
                                                    .kv_heads = 4,
                                                    .head_size = 256,
                                                    .activation_key = "hidden_activation",
                                                    .activation = Activation::gelu_tanh});
  const auto divisor = config.find("query_pre_attn_scalar");
  model.scores.scale = static_cast<float>(1 / std::sqrt(divisor ? positive(*divisor) : 256));
  model.norm_offset = 1;
  model.embedding_scale = std::sqrt(static_cast<float>(model.hidden));
  choose_sliding_layers(
      config.find("layer_types"), sliding_window_or(config, 4096),
      [&](size_t layer) { return (layer + 1) % period != 0; }, model);
  return model;
}

LlamaTensors tensors_of(const Field& config) {
  const bool bias = config.boolean_or("attention_bias", false);
  return {.tied = config.boolean_or("tie_word_embeddings", true),
          .query_key_value_bias = bias,
          .attention_out_bias = bias,
          .update_norms = true};
}

WeightSources locate(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  return locate_like_llama(model, tensors_of(config), checkpoint);
}

Architecture describe_gemma2(const Field& config) {
  Architecture model = describe(config, 256000, 8192, 2);
  model.scores.cap = cap_or(config, "attn_logit_softcapping", 50);
  model.logit_cap = cap_or(config, "final_logit_softcapping", 30);
  read_ropes(config, {}, {}, model);
  return model;
}

// Its config has `attn_logit_softcapping` too, but transformers never applies it.
Architecture describe_gemma3(const Field& config) {
  Architecture model = describe(config, 262208, 131072, size_or(config, "sliding_window_pattern", 6));
  model.head_norms = true;
  model.logit_cap = cap_or(config, "final_logit_softcapping", 0);
  read_ropes(config, {.theta = 1e6}, {.theta_key = "rope_local_base_freq", .is_scaled = false}, model);
  return model;
}

// The text model of a checkpoint that also sees images. There, transformers caps no logits either.
Architecture describe_multimodal(const Field& config) {
  Architecture model = describe_gemma3(config.at("text_config"));
  model.logit_cap = 0;
  return model;
}

// It is saved under the names that it was released with, or under those of transformers' modules.
WeightSources locate_multimodal(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  LlamaTensors tensors = tensors_of(config.at("text_config"));
  tensors.tied = config.boolean_or("tie_word_embeddings", true);
  tensors.root = "language_model.model.";
  for (const std::string root : {"model.language_model.", "language_model."}) {
    if (checkpoint.has(root + "norm.weight")) tensors.root = root;
  }
  if (checkpoint.has("language_model.lm_head.weight")) tensors.head = "language_model.lm_head";
  return locate_like_llama(model, tensors, checkpoint);
}

}  // namespace

const Family kGemma2 = {"gemma2", describe_gemma2, locate, "Gemma2ForCausalLM"};
const Family kGemma3Text = {"gemma3_text", describe_gemma3, locate, "Gemma3ForCausalLM"};
const Family kGemma3 = {"gemma3", describe_multimodal, locate_multimodal, "Gemma3ForConditionalGeneration"};

}  // namespace assay

#include <fmt/core.h>

#include <cmath>

#include "engine/model/family.h"
#include "engine/model/rope.h"

namespace assay {
namespace {

Architecture describe(const Field& config) {
  Architecture model;
  model.layers = size_or(config, "num_hidden_layers", 32, kMostLayers);
  model.hidden = size_or(config, "hidden_size", 4096);
  model.mlp = size_or(config, "intermediate_size", 11008);
  model.vocabulary = size_or(config, "vocab_size", 32000);
  model.window = size_or(config, "max_position_embeddings", 2048);

  const size_t heads = size_or(config, "num_attention_heads", 32);
  model.attention = {heads, size_or(config, "num_key_value_heads", heads),
                     size_or(config, "head_dim", model.hidden / heads)};
  const AttentionShape& shape = model.attention;
  if (shape.heads % shape.kv_heads != 0) {
    throw config.at("num_key_value_heads")
        .error(fmt::format("{} query heads cannot share {} KV heads evenly", shape.heads, shape.kv_heads),
               "Restore the model's own config.json.");
  }
  model.scores.scale = 1 / std::sqrt(static_cast<float>(shape.head_size));
  model.rope = read_rope(config, shape.head_size, model.window);

  model.norm = NormKind::rms;
  model.norm_epsilon = static_cast<float>(config.number_or("rms_norm_eps", 1e-6));
  model.activation = activation_or(config, "hidden_act", Activation::silu);
  model.gated = true;
  return model;
}

WeightSources locate(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  const std::string root = checkpoint.has("norm.weight") ? "" : "model.";
  const bool attention_bias = config.boolean_or("attention_bias", false);
  const bool mlp_bias = config.boolean_or("mlp_bias", false);
  const size_t queries = model.attention.query_width();
  const size_t keys = model.attention.key_width();
  const auto norm = [&](const std::string& module) {
    return NormSource{checkpoint.tensor(module + ".weight", {model.hidden})};
  };

  WeightSources weights;
  locate_embedding_and_head(root + "embed_tokens", config.boolean_or("tie_word_embeddings", false), model,
                            checkpoint, weights);
  for (size_t index = 0; index < model.layers; ++index) {
    const std::string layer = fmt::format("{}layers.{}.", root, index);
    const std::string attention = layer + "self_attn.";
    const std::string mlp = layer + "mlp.";
    weights.layers.push_back({
        .attention_norm = norm(layer + "input_layernorm"),
        .query = checkpoint.stack({{attention + "q_proj", queries}}, model.hidden, attention_bias),
        .key_value = checkpoint.stack({{attention + "k_proj", keys}, {attention + "v_proj", keys}},
                                      model.hidden, attention_bias),
        .attention_out = checkpoint.stack({{attention + "o_proj", model.hidden}}, queries, attention_bias),
        .mlp_norm = norm(layer + "post_attention_layernorm"),
        .mlp_in = checkpoint.stack({{mlp + "gate_proj", model.mlp}, {mlp + "up_proj", model.mlp}},
                                   model.hidden, mlp_bias),
        .mlp_out = checkpoint.stack({{mlp + "down_proj", model.hidden}}, model.mlp, mlp_bias),
    });
  }
  weights.final_norm = norm(root + "norm");
  return weights;
}

}  // namespace

const Family kLlama = {"llama", describe, locate};

}  // namespace assay

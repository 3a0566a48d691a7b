#include <fmt/core.h>

#include <cmath>

#include "engine/model/family.h"

namespace assay {
namespace {

Architecture describe(const Field& config) {
  if (config.boolean_or("add_cross_attention", false)) {
    throw config.at("add_cross_attention")
        .error("cross-attention is not supported", "Use a decoder-only model.");
  }
  Architecture model;
  model.layers = size_or(config, "n_layer", 12, kMostLayers);
  model.hidden = size_or(config, "n_embd", 768);
  model.mlp = size_or(config, "n_inner", 4 * model.hidden);
  model.vocabulary = size_or(config, "vocab_size", 50257);
  model.window = size_or(config, "n_positions", 1024);

  model.attention = equal_heads(config, model.hidden, size_or(config, "n_head", 12));
  if (config.boolean_or("scale_attn_weights", true)) {
    model.scores.scale = 1 / std::sqrt(static_cast<float>(model.attention.head_size));
  }
  model.scale_by_depth = config.boolean_or("scale_attn_by_inverse_layer_idx", false);

  model.norm = NormKind::layer;
  model.norm_epsilon = static_cast<float>(config.number_or("layer_norm_epsilon", 1e-5));
  model.activation = activation_or(config, "activation_function", Activation::gelu_tanh);
  return model;
}

// Some of the thirds of a fused product, each as a part of its own.
MatrixSource thirds(const MatrixSource& fused, std::initializer_list<size_t> indices) {
  const size_t count = fused.outputs() / 3;
  MatrixSource matrix;
  for (const size_t index : indices) {
    matrix.parts.push_back(fused.parts[0].slice_rows(index * count, count));
    matrix.biases.push_back(fused.biases[0].slice_rows(index * count, count));
  }
  return matrix;
}

WeightSources locate(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  const std::string root = checkpoint.has("ln_f.weight") ? "" : "transformer.";
  const size_t hidden = model.hidden;
  const auto norm = [&](const std::string& module) {
    return NormSource{checkpoint.tensor(module + ".weight", {hidden}),
                      checkpoint.tensor(module + ".bias", {hidden})};
  };
  // This family stores its matrices as [inputs, outputs].
  const auto matrix = [&](const std::string& module, size_t inputs, size_t outputs) {
    return MatrixSource{{checkpoint.transposed_matrix(module + ".weight", outputs, inputs)},
                        {checkpoint.tensor(module + ".bias", {outputs})}};
  };

  WeightSources weights;
  locate_embedding_and_head(root + "wte", config.boolean_or("tie_word_embeddings", true), model, checkpoint,
                            weights);
  weights.positions = checkpoint.stack({{root + "wpe", model.window}}, hidden, false);
  for (size_t index = 0; index < model.layers; ++index) {
    const std::string layer = fmt::format("{}h.{}.", root, index);
    const MatrixSource fused = matrix(layer + "attn.c_attn", hidden, 3 * hidden);
    weights.layers.push_back({
        .attention_norm = norm(layer + "ln_1"),
        .query = thirds(fused, {0}),
        .key_value = thirds(fused, {1, 2}),
        .attention_out = matrix(layer + "attn.c_proj", hidden, hidden),
        .mlp_norm = norm(layer + "ln_2"),
        .mlp_in = matrix(layer + "mlp.c_fc", hidden, model.mlp),
        .mlp_out = matrix(layer + "mlp.c_proj", model.mlp, hidden),
    });
  }
  weights.final_norm = norm(root + "ln_f");
  return weights;
}

}  // namespace

const Family kGpt2 = {"gpt2", describe, locate, "GPT2LMHeadModel"};

}  // namespace assay

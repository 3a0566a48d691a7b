#include "engine/encoder/body.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/model/family.h"

namespace assay {

Architecture describe_body(const Field& config, const BodyDefaults& usual, const BodyKeys& keys) {
  Architecture model;
  model.layers = size_or(config, keys.layers, usual.layers, kMostLayers);
  model.hidden = size_or(config, keys.hidden, usual.hidden);
  model.mlp = size_or(config, keys.mlp, usual.mlp);
  model.vocabulary = size_or(config, "vocab_size", usual.vocabulary);
  model.window = size_or(config, "max_position_embeddings", 512);
  model.attention = equal_heads(config, model.hidden, size_or(config, keys.heads, usual.heads));
  model.causal = false;
  model.scores.scale = 1 / std::sqrt(static_cast<float>(model.attention.head_size));
  model.norm = NormKind::layer;
  model.norm_epsilon = static_cast<float>(config.number_or("layer_norm_eps", usual.norm_epsilon));
  model.post_norm = true;
  model.activation = activation_or(config, keys.activation, Activation::gelu_erf);
  return model;
}

std::string root_of(const TensorStore& checkpoint, const std::string& family) {
  return checkpoint.has("embeddings.word_embeddings.weight") ? "" : family + ".";
}

NormSource locate_norm(const std::string& module, size_t hidden, TensorStore& checkpoint) {
  const bool is_old = checkpoint.has(module + ".gamma");
  return {checkpoint.tensor(module + (is_old ? ".gamma" : ".weight"), {hidden}),
          checkpoint.tensor(module + (is_old ? ".beta" : ".bias"), {hidden})};
}

WeightSources locate_body(const EncoderArchitecture& architecture, const std::string& root,
                          const LayerNames& names, TensorStore& checkpoint) {
  const Architecture& model = architecture.body;
  const size_t hidden = model.hidden;
  const auto norm = [&](const std::string& module) { return locate_norm(module, hidden, checkpoint); };

  WeightSources weights;
  weights.embedding =
      checkpoint.stack({{root + "embeddings.word_embeddings", model.vocabulary}}, hidden, false);
  if (architecture.embeds_positions) {
    weights.positions = checkpoint.stack(
        {{root + "embeddings.position_embeddings", architecture.first_position() + model.window}}, hidden,
        false);
  }
  NormSource last_norm = norm(root + "embeddings.LayerNorm");
  for (size_t index = 0; index < model.layers; ++index) {
    const std::string layer = fmt::format("{}{}.{}.", root, names.list, index);
    weights.layers.push_back({
        .attention_norm = last_norm,
        .query = checkpoint.stack({{layer + names.query, hidden}}, hidden, true),
        .key_value =
            checkpoint.stack({{layer + names.key, hidden}, {layer + names.value, hidden}}, hidden, true),
        .attention_out = checkpoint.stack({{layer + names.attention_out, hidden}}, hidden, true),
        .mlp_norm = norm(layer + names.after_attention),
        .mlp_in = checkpoint.stack({{layer + names.mlp_in, model.mlp}}, hidden, true),
        .mlp_out = checkpoint.stack({{layer + names.mlp_out, hidden}}, model.mlp, true),
    });
    last_norm = norm(layer + names.after_mlp);
  }
  weights.final_norm = last_norm;
  return weights;
}

TensorView locate_token_type(size_t types, const std::string& root, size_t hidden, TensorStore& checkpoint) {
  return checkpoint.tensor(root + "embeddings.token_type_embeddings.weight", {types, hidden})
      .slice_rows(0, 1);
}

float squash(float x) { return std::tanh(x); }
float rectify(float x) { return std::max(x, 0.0F); }
float gelu(float x) { return x / 2 * (1 + std::erf(x / std::numbers::sqrt2_v<float>)); }

void locate_head(const HeadShape& head, const SequenceHeadNames& names, TensorStore& checkpoint,
                 EncoderWeights& weights) {
  if (head.kind == EncoderHead::none) return;
  const size_t hidden = weights.body.embedding.inputs();
  const bool is_pooled = head.kind == EncoderHead::sequence;
  weights.body.head =
      checkpoint.stack({{is_pooled ? names.classifier : "classifier", head.labels}}, hidden, true);
  if (is_pooled) weights.pooler = {checkpoint.stack({{names.dense, hidden}}, hidden, true), names.activation};
}

}  // namespace assay

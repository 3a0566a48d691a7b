#include "engine/model/llama.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/model/rope.h"

namespace assay {
namespace {

constexpr const char* kRestore = "Restore the model's own config.json.";

AttentionShape describe_heads(const Field& config, const LlamaDefaults& usual, size_t hidden) {
  const char* const kv_key = "num_key_value_heads";
  const size_t heads = size_or(config, "num_attention_heads", usual.heads);
  const size_t kv_heads =
      is_null(config, kv_key) ? heads : size_or(config, kv_key, usual.kv_heads.value_or(heads));
  if (heads % kv_heads != 0) {
    throw config.find(kv_key).value_or(config).error(
        fmt::format("{} query heads cannot share {} KV heads evenly", heads, kv_heads), kRestore);
  }
  return {heads, kv_heads, size_or(config, "head_dim", usual.head_size.value_or(hidden / heads))};
}

std::vector<LayerType> read_layer_types(const Field& listed, size_t layers, bool has_window) {
  const std::vector<Field> names = listed.items();
  if (names.size() != layers)
    throw listed.error(fmt::format("{} names {} layers, not {}", listed.name(), names.size(), layers),
                       kRestore);
  std::vector<LayerType> types(layers);
  for (size_t layer = 0; layer < layers; ++layer) {
    types[layer] = static_cast<LayerType>(names[layer].one_of({"full_attention", "sliding_attention"}));
    if (types[layer] == LayerType::sliding && !has_window)
      throw names[layer].error(fmt::format("layer {} slides, but no sliding_window is in use", layer),
                               kRestore);
  }
  return types;
}

void locate_fused(const std::string& layer, const Architecture& model, TensorStore& checkpoint,
                  LayerSources& sources) {
  const size_t queries = model.attention.query_width();
  const size_t keys = model.attention.key_width();
  const TensorView heads =
      checkpoint.tensor(layer + "self_attn.qkv_proj.weight", {queries + 2 * keys, model.hidden});
  const TensorView mlp = checkpoint.tensor(layer + "mlp.gate_up_proj.weight", {2 * model.mlp, model.hidden});
  sources.query = {{heads.slice_rows(0, queries)}};
  sources.key_value = {{heads.slice_rows(queries, keys), heads.slice_rows(queries + keys, keys)}};
  sources.mlp_in = {{mlp.slice_rows(0, model.mlp), mlp.slice_rows(model.mlp, model.mlp)}};
}

LayerSources locate_layer(const std::string& layer, const Architecture& model, const LlamaTensors& tensors,
                          TensorStore& checkpoint) {
  const std::string attention = layer + "self_attn.";
  const std::string mlp = layer + "mlp.";
  const size_t queries = model.attention.query_width();
  const size_t keys = model.attention.key_width();
  const auto norm = [&](const char* module, size_t width) {
    return NormSource{checkpoint.tensor(layer + module + ".weight", {width})};
  };

  LayerSources sources{.attention_norm = norm("input_layernorm", model.hidden)};
  if (tensors.fused) {
    locate_fused(layer, model, checkpoint, sources);
  } else {
    sources.query =
        checkpoint.stack({{attention + "q_proj", queries}}, model.hidden, tensors.query_key_value_bias);
    sources.key_value = checkpoint.stack({{attention + "k_proj", keys}, {attention + "v_proj", keys}},
                                         model.hidden, tensors.query_key_value_bias);
    sources.mlp_in = checkpoint.stack({{mlp + "gate_proj", model.mlp}, {mlp + "up_proj", model.mlp}},
                                      model.hidden, tensors.mlp_bias);
  }
  sources.attention_out =
      checkpoint.stack({{attention + "o_proj", model.hidden}}, queries, tensors.attention_out_bias);
  sources.mlp_out = checkpoint.stack({{mlp + "down_proj", model.hidden}}, model.mlp, tensors.mlp_bias);

  sources.mlp_norm =
      norm(tensors.update_norms ? "pre_feedforward_layernorm" : "post_attention_layernorm", model.hidden);
  if (tensors.update_norms) {
    sources.attention_update_norm = norm("post_attention_layernorm", model.hidden);
    sources.mlp_update_norm = norm("post_feedforward_layernorm", model.hidden);
  }
  if (model.head_norms) {
    sources.query_norm = norm("self_attn.q_norm", model.attention.head_size);
    sources.key_norm = norm("self_attn.k_norm", model.attention.head_size);
  }
  return sources;
}

Architecture describe_llama(const Field& config) {
  Architecture model = describe_like_llama(config, {});
  read_ropes(config, {}, {}, model);
  return model;
}

WeightSources locate_llama(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  const bool attention_bias = config.boolean_or("attention_bias", false);
  return locate_like_llama(model,
                           {.tied = config.boolean_or("tie_word_embeddings", false),
                            .query_key_value_bias = attention_bias,
                            .attention_out_bias = attention_bias,
                            .mlp_bias = config.boolean_or("mlp_bias", false)},
                           checkpoint);
}

Architecture describe_mistral(const Field& config) {
  Architecture model = describe_like_llama(config, {.mlp = 14336, .window = 131072, .kv_heads = 8});
  choose_sliding_layers(
      config.find("layer_types"), sliding_window_or(config, 4096), [](size_t) { return true; }, model);
  read_ropes(config, {}, {}, model);
  return model;
}

WeightSources locate_mistral(const Field& config, const Architecture& model, TensorStore& checkpoint) {
  return locate_like_llama(model, {.tied = config.boolean_or("tie_word_embeddings", false)}, checkpoint);
}

}  // namespace

const Family kLlama = {"llama", describe_llama, locate_llama, "LlamaForCausalLM"};
const Family kMistral = {"mistral", describe_mistral, locate_mistral, "MistralForCausalLM"};

Architecture describe_like_llama(const Field& config, const LlamaDefaults& usual) {
  Architecture model;
  model.layers = size_or(config, "num_hidden_layers", usual.layers, kMostLayers);
  model.hidden = size_or(config, "hidden_size", usual.hidden);
  model.mlp = size_or(config, "intermediate_size", usual.mlp);
  model.vocabulary = size_or(config, "vocab_size", usual.vocabulary);
  model.window = size_or(config, "max_position_embeddings", usual.window);

  model.attention = describe_heads(config, usual, model.hidden);
  model.scores.scale = 1 / std::sqrt(static_cast<float>(model.attention.head_size));

  model.norm = NormKind::rms;
  model.norm_epsilon = static_cast<float>(config.number_or("rms_norm_eps", usual.norm_epsilon));
  model.activation = activation_or(config, usual.activation_key, usual.activation);
  model.gated = true;
  return model;
}

std::optional<size_t> sliding_window_or(const Field& config, std::optional<size_t> fallback) {
  if (is_null(config, "sliding_window")) return std::nullopt;
  const auto stated = config.find("sliding_window");
  return stated ? stated->integer_from(1) : fallback;
}

void choose_sliding_layers(const std::optional<Field>& listed, std::optional<size_t> window,
                           const std::function<bool(size_t layer)>& pattern, Architecture& model) {
  std::vector<LayerType> types(model.layers, LayerType::full);
  if (listed) types = read_layer_types(*listed, model.layers, window.has_value());
  if (!window) return;
  for (size_t layer = 0; !listed && layer < model.layers; ++layer) {
    if (pattern(layer)) types[layer] = LayerType::sliding;
  }
  if (std::ranges::count(types, LayerType::sliding) == 0) return;
  model.layer_types = std::move(types);
  model.sliding_window = static_cast<int32_t>(std::min(*window, model.window));
}

WeightSources locate_like_llama(const Architecture& model, const LlamaTensors& tensors,
                                TensorStore& checkpoint) {
  const std::string root = checkpoint.has("norm.weight") ? "" : tensors.root;
  WeightSources weights;
  locate_embedding_and_head(root + "embed_tokens", tensors.tied, model, checkpoint, weights, tensors.head);
  for (size_t index = 0; index < model.layers; ++index)
    weights.layers.push_back(
        locate_layer(fmt::format("{}layers.{}.", root, index), model, tensors, checkpoint));
  weights.final_norm = {checkpoint.tensor(root + "norm.weight", {model.hidden})};
  return weights;
}

}  // namespace assay

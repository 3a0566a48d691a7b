// Llama, as the base from which most families depart.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/model/family.h"

namespace assay {

// What a family's absent keys stand for.
struct LlamaDefaults {
  size_t layers = 32;
  size_t hidden = 4096;
  size_t mlp = 11008;
  size_t vocabulary = 32000;
  size_t window = 2048;
  size_t heads = 32;
  std::optional<size_t> kv_heads;   // or else one for each head
  std::optional<size_t> head_size;  // or else an equal share of the width
  double norm_epsilon = 1e-6;
  const char* activation_key = "hidden_act";
  Activation activation = Activation::silu;
};

// All but the sliding layers and the rotary positions, which are read in that order.
Architecture describe_like_llama(const Field& config, const LlamaDefaults& usual);

// Nothing if it is null.
std::optional<size_t> sliding_window_or(const Field& config, std::optional<size_t> fallback);
// The layers that `listed` names slide or, without it, those that the pattern picks.
void choose_sliding_layers(const std::optional<Field>& listed, std::optional<size_t> window,
                           const std::function<bool(size_t layer)>& pattern, Architecture& model);

// Which tensors a family has.
struct LlamaTensors {
  std::string root = "model.";  // before those of the body, unless the checkpoint has nothing else
  std::string head = "lm_head";
  bool tied = false;
  bool query_key_value_bias = false;
  bool attention_out_bias = false;
  bool mlp_bias = false;
  bool fused = false;         // into qkv_proj and gate_up_proj
  bool update_norms = false;  // four norms to a layer
};

WeightSources locate_like_llama(const Architecture& model, const LlamaTensors& tensors,
                                TensorStore& checkpoint);

}  // namespace assay

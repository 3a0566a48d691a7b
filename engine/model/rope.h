#pragma once

#include <optional>

#include "base/field.h"
#include "engine/backend/architecture.h"

namespace assay {

// How a family reads the rotary positions of one type of layer, where that differs from Llama.
struct RopeDialect {
  LayerType layers = LayerType::full;
  const char* theta_key = "rope_theta";
  double theta = 10000;
  bool is_scaled = true;  // by `rope_scaling`, and by `rope_parameters` that are not keyed by layer type
  bool may_be_partial = false;
  bool yarn_is_longrope = false;          // and so is "su"
  std::optional<double> original_window;  // unless the top level states one
};

// Reads rotary positions from a model's config: `rope_theta` with `rope_scaling`, or `rope_parameters`, which
// may be keyed by layer type.
Rope read_rope(const Field& config, size_t head_size, size_t window, const RopeDialect& dialect = {});

// Those of both types of layer, for a model whose heads, window and layer types are known.
void read_ropes(const Field& config, const RopeDialect& full, RopeDialect sliding, Architecture& model);

}  // namespace assay

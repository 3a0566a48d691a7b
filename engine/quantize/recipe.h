#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/backend/quantized.h"

namespace assay {

enum class Quantizer { nearest, gptq, awq };
constexpr std::array kQuantizerNames = {"rtn", "gptq", "awq"};

// Where the scale of a product's input comes from: from each row, or once from the calibration text.
enum class ScaleRule { dynamic, minmax, percentile, entropy };
constexpr std::array kScaleRuleNames = {"dynamic", "minmax", "percentile", "entropy"};

// How the user asks for a model's layers to be quantized.
struct Recipe {
  std::optional<Code> code;  // without one, they are not
  Quantizer quantizer = Quantizer::nearest;
  std::optional<size_t> group;
  bool rotates = true;
  std::optional<double> smoothing;  // SmoothQuant's alpha
  ScaleRule scales = ScaleRule::dynamic;

  // Layers that are left as they are: these, and so many of the most sensitive others.
  std::vector<size_t> wide_layers;
  size_t keep_wide = 0;

  std::string calibration;  // a text file
  size_t calibration_windows = 32;
};

}  // namespace assay

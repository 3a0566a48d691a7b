#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/value.h"
#include "engine/backend/quantized.h"

namespace assay {

enum class Quantizer { nearest, gptq, awq };
inline constexpr std::array kQuantizerNames = {"rtn", "gptq", "awq"};

// Where the scale of a product's input comes from: from each row, or once from the calibration text.
enum class ScaleRule { dynamic, minmax, percentile, entropy };
inline constexpr std::array kScaleRuleNames = {"dynamic", "minmax", "percentile", "entropy"};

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

  // These two are for one that has a code.
  Scheme scheme() const;
  bool is_rotated() const { return rotates && code == Code::int8; }

  // Whether the codes depend on the calibration text.
  bool is_calibrated() const {
    return quantizer != Quantizer::nearest || smoothing || scales != ScaleRule::dynamic;
  }
  bool needs_text() const { return is_calibrated() || keep_wide > 0; }
};

// Refuses flags that do not go together, with no need of the model.
void check_recipe(const Recipe& recipe);

// The flags that it differs from the defaults in, but for the precision and the layers.
Value::Map flags_of(const Recipe& recipe);

}  // namespace assay

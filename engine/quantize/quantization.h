#pragma once

#include <string>
#include <vector>

#include "base/field.h"
#include "engine/model/weights.h"

namespace assay {

// What a recipe comes to, as plain data from which any process makes the same codes.
struct Quantization {
  Scheme scheme;
  bool rotated = false;
  std::vector<size_t> wide_layers;
  std::string folder;  // of calibrated codes; without one, weights are rounded to the nearest as they load
};

// Gives the matrices their narrowings, in place of any that they had.
WeightSources quantized(WeightSources weights, const Quantization& quantization);

// In the layers.
double bits_per_weight(const WeightSources& weights, std::optional<Element> rounded_to);

Value to_value(const Quantization& quantization);
Quantization read_quantization(const Field& field);

}  // namespace assay

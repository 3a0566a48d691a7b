#include "engine/quantize/quantization.h"

#include <algorithm>

#include "engine/quantize/nearest.h"
#include "engine/quantize/stored_codes.h"

namespace assay {

WeightSources quantized(WeightSources weights, const Quantization& quantization) {
  for (size_t layer = 0; layer < weights.layers.size(); ++layer) {
    for (size_t index = 0; index < kLayerMatrices.size(); ++index) {
      MatrixSource& matrix = weights.layers[layer].*kLayerMatrices[index];
      if (std::ranges::count(quantization.wide_layers, layer) > 0) {
        matrix.narrowing.reset();
      } else if (quantization.folder.empty()) {
        matrix.narrowing = nearest_narrowing(matrix, quantization.scheme, {.rotated = quantization.rotated});
      } else {
        matrix.narrowing =
            stored_narrowing(codes_file(quantization.folder, layer, index), matrix, quantization.scheme);
      }
    }
  }
  // In a small model, a wide head would be most of what decoding reads. Rotated int8 costs it little, where
  // four bits, or fp8's three, would cost much.
  if (quantization.scheme.code == Code::fp8) return weights;
  MatrixSource& head = weights.head.emplace(MatrixSource(weights.head.value_or(weights.embedding)));
  head.narrowing = nearest_narrowing(head, {Code::int8}, {.rotated = true});
  return weights;
}

double bits_per_weight(const WeightSources& weights, std::optional<Element> rounded_to) {
  size_t count = 0;
  size_t bytes = 0;
  for (const LayerSources& layer : weights.layers) {
    for (const auto member : kLayerMatrices) {
      const MatrixSource& matrix = layer.*member;
      count += matrix.outputs() * matrix.inputs();
      bytes += matrix.narrowing || !rounded_to ? matrix.bytes()
                                               : matrix.outputs() * matrix.inputs() * size_of(*rounded_to);
    }
  }
  return 8.0 * static_cast<double>(bytes) / static_cast<double>(count);
}

Value to_value(const Quantization& quantization) {
  return Value::Map{{"code", static_cast<int>(quantization.scheme.code)},
                    {"group", quantization.scheme.group},
                    {"rotated", quantization.rotated},
                    {"wide_layers", Value::list_of(quantization.wide_layers)},
                    {"folder", quantization.folder}};
}

Quantization read_quantization(const Field& field) {
  Quantization quantization{.scheme = {static_cast<Code>(field.at("code").integer()),
                                       field.at("group").count_between(0, INT32_MAX)},
                            .rotated = field.at("rotated").boolean(),
                            .folder = field.at("folder").text()};
  for (const Field& layer : field.at("wide_layers").items())
    quantization.wide_layers.push_back(layer.integer());
  return quantization;
}

}  // namespace assay

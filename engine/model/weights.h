#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/backend/tensor.h"

namespace assay {

// The parts of a layer, whether as views of a checkpoint or as memory on a device. A norm is named for the
// block that reads its result, even where a checkpoint lists it with the block before.
template <class MatrixT, class NormT, class OptionalNormT = std::optional<NormT>>
struct LayerOf {
  NormT attention_norm;
  MatrixT query;  // apart from the keys and values, since the last layer needs it for scored rows only
  MatrixT key_value;
  MatrixT attention_out;
  NormT mlp_norm;
  MatrixT mlp_in;
  MatrixT mlp_out;

  OptionalNormT query_norm;  // both of one head
  OptionalNormT key_norm;
  OptionalNormT attention_update_norm;  // both of a block's update, before it is added
  OptionalNormT mlp_update_norm;
};

using LayerSources = LayerOf<MatrixSource, NormSource>;

// In the order that a pass meets their inputs.
inline constexpr std::array kLayerMatrices = {&LayerSources::query, &LayerSources::key_value,
                                              &LayerSources::attention_out, &LayerSources::mlp_in,
                                              &LayerSources::mlp_out};

// Where each weight of the forward pass lies in a checkpoint. `key_value` has two parts, and so has a gated
// `mlp_in`.
struct WeightSources {
  MatrixSource embedding;
  std::optional<MatrixSource> positions;
  std::vector<LayerSources> layers;
  NormSource final_norm;
  std::optional<MatrixSource> head;  // without one, the embedding serves

  std::vector<MatrixSource> matrices() const {
    std::vector<MatrixSource> all = {embedding};
    if (positions) all.push_back(*positions);
    if (head) all.push_back(*head);
    for (const auto& layer : layers) {
      for (const auto matrix : kLayerMatrices) all.push_back(layer.*matrix);
    }
    return all;
  }
};

}  // namespace assay

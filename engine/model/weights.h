#pragma once

#include <optional>
#include <vector>

#include "engine/backend/tensor.h"

namespace assay {

// The parts of a layer, whether as views of a checkpoint or as memory on a device.
template <class MatrixT, class NormT>
struct LayerOf {
  NormT attention_norm;
  MatrixT query;  // apart from the keys and values, since the last layer needs it for scored rows only
  MatrixT key_value;
  MatrixT attention_out;
  NormT mlp_norm;
  MatrixT mlp_in;
  MatrixT mlp_out;
};

// Where each weight of the forward pass lies in a checkpoint.
struct WeightSources {
  MatrixSource embedding;
  std::optional<MatrixSource> positions;
  std::vector<LayerOf<MatrixSource, NormSource>> layers;
  NormSource final_norm;
  std::optional<MatrixSource> head;  // without one, the embedding serves

  size_t bytes() const {
    size_t total = embedding.bytes() + (positions ? positions->bytes() : 0) + (head ? head->bytes() : 0);
    for (const auto& layer : layers) {
      total += layer.query.bytes() + layer.key_value.bytes() + layer.attention_out.bytes() +
               layer.mlp_in.bytes() + layer.mlp_out.bytes();
    }
    return total;
  }
};

}  // namespace assay

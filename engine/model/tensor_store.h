#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/backend/tensor.h"

namespace assay {

// A model's weights by name. The views last as long as the store.
class TensorStore {
 public:
  virtual ~TensorStore() = default;

  virtual bool has(const std::string& name) const = 0;
  // A matrix or a vector, which must have the shape that the config implies.
  virtual TensorView tensor(const std::string& name, const std::vector<size_t>& shape) = 0;

  // A matrix of a family that stores them as [inputs, outputs], as a view of [outputs, inputs].
  virtual TensorView transposed_matrix(const std::string& name, size_t outputs, size_t inputs) {
    return tensor(name, {inputs, outputs}).transposed();
  }
  // The head of a tied model, if it is no longer that embedding: an adapter may change one of the two.
  virtual std::optional<TensorView> untied_head(const std::string& /*embedding*/,
                                                const std::vector<size_t>& /*shape*/) {
    return std::nullopt;
  }

  // Stacks the named matrices, which have `inputs` columns and the given numbers of rows.
  MatrixSource stack(const std::vector<std::pair<std::string, size_t>>& modules, size_t inputs, bool biased);
};

}  // namespace assay

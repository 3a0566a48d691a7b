#include "engine/model/tensor_store.h"

namespace assay {

MatrixSource TensorStore::stack(const std::vector<std::pair<std::string, size_t>>& modules, size_t inputs,
                                bool biased) {
  MatrixSource matrix;
  for (const auto& [module, outputs] : modules) {
    matrix.parts.push_back(tensor(module + ".weight", {outputs, inputs}));
    if (biased) matrix.biases.push_back(tensor(module + ".bias", {outputs}));
  }
  return matrix;
}

}  // namespace assay

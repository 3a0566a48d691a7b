#include "engine/model/tensor_store.h"

#include <fmt/core.h>

#include "base/error.h"

namespace assay {

MatrixSource TensorStore::stack(const std::vector<std::pair<std::string, size_t>>& modules, size_t inputs,
                                bool biased) {
  MatrixSource matrix;
  for (const auto& [module, outputs] : modules) {
    matrix.parts.push_back(tensor(module + ".weight", {outputs, inputs}));
    if (biased) matrix.biases.push_back(tensor(module + ".bias", {outputs}));
    if (matrix.parts.back().element != matrix.element()) {
      throw bad_input({"--model"},
                      fmt::format("'{}' and '{}' are stored in different types", modules[0].first, module),
                      "Save the checkpoint in one type.");
    }
  }
  return matrix;
}

}  // namespace assay

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/backend/backend.h"

namespace assay {

struct OperationCheck {
  std::string operation;
  double error = 0;  // of the worst row, as a share of its length
  double tolerance = 0;

  bool passed() const { return error <= tolerance; }
};

using MiniatureMaker =
    std::function<std::unique_ptr<Backend>(const Architecture& miniature, size_t batch_tokens)>;

// Gives each operation the same small inputs on a back end and on the CPU, and then checks that a row's bits
// there do not depend on its batch. The inputs are those of a miniature of the architecture: its norm,
// activation, positions and head size, at awkward widths.
std::vector<OperationCheck> compare_with_cpu(const Architecture& architecture, Element precision,
                                             const MiniatureMaker& make_backend);

// Between them, these have every head size and every kind of each part.
std::vector<Architecture> sample_architectures();

}  // namespace assay

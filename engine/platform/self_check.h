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

// With one of these set, only the operations that it changes are checked.
struct CodedPart {
  std::optional<Scheme> weights;
  std::optional<Code> cache;
};

using MiniatureMaker =
    std::function<std::unique_ptr<Backend>(const Architecture& miniature, size_t batch_tokens)>;

// Gives each operation the same small inputs on a back end and on the CPU, and then checks that a row's bits
// there do not depend on its batch. The inputs are those of a miniature of the architecture: its norm,
// activation, positions and head size, at awkward widths.
std::vector<OperationCheck> compare_with_cpu(const Architecture& architecture, Element precision,
                                             const CodedPart& coded, const MiniatureMaker& make_backend);

// Rounds the matrix to the nearest codes, and keeps its inputs from `staging.lead` on, as a shard would.
// Missing factors are 1.
MatrixSource quantized_shard(MatrixSource whole, Scheme scheme, Staging staging);

// Between them, these have every head size and every kind of each part.
std::vector<Architecture> sample_architectures();

}  // namespace assay

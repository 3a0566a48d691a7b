#pragma once

#include "engine/cuda/module.h"

namespace assay::cuda {

// Weights, activations and the cache are in the setup's precision, unless they are quantized. Sums, softmaxes
// and logits are fp32.
std::unique_ptr<Backend> make_backend(const Architecture& architecture, const Setup& setup);

MemoryNeeds memory_needs(const Architecture& architecture, const std::vector<MatrixSource>& matrices,
                         const Setup& setup);

}  // namespace assay::cuda

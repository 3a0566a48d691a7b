#pragma once

#include <memory>

#include "engine/backend/backend.h"
#include "engine/backend/rendezvous.h"
#include "engine/cpu/kernels.h"

namespace assay::cpu {

struct Setup {
  Kernels kernels;
  size_t threads = 1;
  size_t batch_tokens = 0;
  Seat seat;
  Element precision = Element::f32;  // a narrower one is imitated, by rounding where a GPU would
  std::optional<Code> cache;         // int8 or fp8, in place of the precision
};

// Wide weights stay in their stored width, and meet fp32 arithmetic.
std::unique_ptr<Backend> make_backend(const Architecture& architecture, const Setup& setup);

MemoryNeeds memory_needs(const Architecture& architecture, const std::vector<MatrixSource>& matrices,
                         const Setup& setup);

}  // namespace assay::cpu

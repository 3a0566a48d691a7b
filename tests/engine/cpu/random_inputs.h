#pragma once

#include <cstdint>

#include "engine/cpu/kernels.h"

namespace assay::testing {

// Seeded inputs for kernels and tiny models. They last as long as this object.
class RandomInputs {
 public:
  explicit RandomInputs(uint64_t seed = 1) : state_(seed) {}

  size_t below(size_t limit);
  float uniform();  // between -1 and 1

  // Their padding holds NaNs, which must never reach a result.
  cpu::Rows rows(size_t count, size_t width, float scale = 1);
  // Magnitudes from 2^-6 to 2^-2, with every bit of the type's precision in use.
  TensorView tensor(Element element, size_t rows, size_t columns = 1);
  cpu::NormWeights norm(NormKind kind, size_t width);
  // Two trees of short branches, one on a trunk of that length, with their keys scattered over the cache.
  // There is a row for each token but the trunk's first ones.
  Step tree(int32_t trunk);
  // Random queries for the step's rows, and random keys and values in its slots.
  cpu::AttentionProblem attention(const AttentionShape& shape, const Step& step);

  cpu::Arena& arena() { return arena_; }

 private:
  uint32_t next();

  uint64_t state_;
  cpu::Arena arena_{cpu::Arena::Pages::huge};
};

}  // namespace assay::testing

#pragma once

#include <cstddef>

#include "engine/cpu/arena.h"

namespace assay::cpu {

// Kernels read and write whole vectors, so every row of floats is padded to a multiple of this many: the
// widest panel of any instruction set. What lies in the padding never reaches a result.
constexpr size_t kRowPadding = 32;

// Row-major floats that an arena owns.
struct Rows {
  float* data = nullptr;
  size_t count = 0;
  size_t width = 0;
  size_t stride = 0;

  float* operator[](size_t row) const { return data + row * stride; }
  Rows slice(size_t first, size_t rows) const { return {(*this)[first], rows, width, stride}; }
};

// An odd number of cache lines, so that the rows of a tile do not compete for one set of the cache.
constexpr size_t stride_of(size_t width) { return round_up(width, kRowPadding) + kCacheLine / sizeof(float); }

inline Rows allocate_rows(Arena& arena, size_t count, size_t width) {
  return {arena.allocate<float>(count * stride_of(width)), count, width, stride_of(width)};
}

}  // namespace assay::cpu

#pragma once

#include <cstddef>
#include <vector>

#include "engine/backend/tensor.h"
#include "engine/cpu/arena.h"

namespace assay {
class ThreadPool;
}

namespace assay::cpu {

// W[N,K] in its stored width, rearranged so that a product reads it front to back: panels of `panel_width`
// outputs (two vectors' worth), each holding those outputs' weights for input 0, then for input 1, and so on.
// The last panel is filled up with zeros.
struct PackedMatrix {
  const std::byte* data = nullptr;
  Element element = Element::f32;
  size_t outputs = 0;
  size_t inputs = 0;
  size_t panel_width = 0;
  std::vector<float> bias;  // zeros if the source has none

  size_t panels() const { return divide_up(outputs, panel_width); }

  // One output's weights. It lets a tied model keep one copy of its embeddings for both ends.
  TensorView row(size_t output) const;
};

// A precision other than fp32 is also what the weights and the bias are rounded to.
PackedMatrix pack(const MatrixSource& source, size_t panel_width, Arena& arena, ThreadPool& pool,
                  Element precision = Element::f32);

}  // namespace assay::cpu

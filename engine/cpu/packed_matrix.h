#pragma once

#include <cstddef>

#include "engine/backend/tensor.h"
#include "engine/cpu/arena.h"
#include "engine/cpu/panels.h"

namespace assay {
class ThreadPool;
}

namespace assay::cpu {

// Weights in their stored width, an input at a time.
struct PackedMatrix : Panels {
  Element element = Element::f32;
  Element precision = Element::f32;  // that its inputs come in

  // One output's weights. It lets a tied model keep one copy of its embeddings for both ends.
  TensorView row(size_t output) const;
};

// A precision other than fp32 is also what the weights and the bias are rounded to.
PackedMatrix pack(const MatrixSource& source, size_t panel_width, Arena& arena, ThreadPool& pool,
                  Element precision = Element::f32);

}  // namespace assay::cpu

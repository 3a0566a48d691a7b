#pragma once

#include <cstddef>
#include <vector>

#include "base/arithmetic.h"

namespace assay::cpu {

// A product takes inputs this many at a time. No group of int4 is shorter.
constexpr size_t kChunk = 32;

// W[N,K] rearranged so that a product reads it front to back: panels of `panel_width` outputs (two vectors'
// worth), each holding those outputs' weights for the first inputs, then for the next, and so on. Zeros fill
// up the last panel and the last chunk.
struct Panels {
  std::byte* data = nullptr;
  size_t outputs = 0;
  size_t inputs = 0;
  size_t panel_width = 0;
  size_t panel_bytes = 0;
  std::vector<float> bias;  // for whole panels; zeros if the source has none

  size_t panels() const { return divide_up(outputs, panel_width); }
  size_t padded_inputs() const { return round_up(inputs, kChunk); }
  std::byte* panel(size_t index) const { return data + index * panel_bytes; }
};

}  // namespace assay::cpu

// Sampling as a race: each token that is kept runs for an exponential time over its weight, and the first
// home is drawn. The times come from a hash, so a draw depends on nothing but its key and its logits.
#pragma once

#include <cstdint>

#include "base/arithmetic.h"

namespace assay {

// A token to draw after a scored row, in place of the likeliest.
struct Draw {
  int32_t scored_row = 0;
  int32_t target = 0;  // whose choice it is
  float temperature = 1;
  int32_t top_k = 0;
  float top_p = 1;
  uint64_t key = 0;
};

// Above 0 and below 1. A token's time is -log(1 - this), so the small values, which win, are the finely
// spaced ones.
constexpr float uniform_for(uint64_t key, int32_t token) {
  return (static_cast<float>(subkey(key, token) >> 32) + 0.5F) * 0x1.fffffep-33F;
}

}  // namespace assay

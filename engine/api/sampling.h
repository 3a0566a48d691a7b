#pragma once

#include <cstdint>

namespace assay {

// How the next token is chosen. The three apply in this order, as in transformers and vLLM.
struct Sampling {
  double temperature = 0;  // 0 takes the likeliest
  int32_t top_k = 0;       // 0 keeps all
  double top_p = 1;

  bool is_greedy() const { return temperature == 0; }
};

}  // namespace assay

#pragma once

#include <cstddef>
#include <span>

#include "engine/api/token.h"

namespace assay {

// Tokens to score after a context. Neither is empty. The model is fed all but the very last token.
struct Passage {
  std::span<const Token> context;
  std::span<const Token> continuation;

  size_t tokens_fed() const { return context.size() + continuation.size() - 1; }
};

struct PassageScore {
  double loglikelihood = 0;
  bool greedy = true;
};

}  // namespace assay

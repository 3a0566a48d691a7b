#pragma once

#include <cstddef>
#include <span>

#include "engine/api/decode.h"

namespace assay {

// Tokens to score after a context, or else a number of tokens to decode. The model is fed all but the very
// last.
struct Passage {
  std::span<const Token> context;  // never empty
  std::span<const Token> continuation;
  size_t to_decode = 0;  // at most
  Sampling sampling;
  uint64_t key = 0;                 // of its draws
  bool answers_each_token = false;  // of its continuation
  bool is_held = false;             // when it has stopped decoding, it stays to be resumed

  size_t tokens_fed() const { return context.size() + continuation.size() + to_decode - 1; }
};

// News of a passage: its score, or its next token.
struct Answer {
  size_t passage = 0;  // its index in the job
  double loglikelihood = 0;
  bool greedy = true;
  Token decoded = 0;
  RatedToken latest;  // if each token is answered
};

}  // namespace assay

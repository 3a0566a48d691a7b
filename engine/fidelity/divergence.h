#pragma once

#include <vector>

#include "engine/fidelity/windows.h"
#include "engine/quantize/algebra.h"

namespace assay {

// What one model expects at a position.
struct Expectation {
  Token likeliest = 0;
  double loss = 0;  // -ln p(the text's next token)
};

struct Divergence {
  Token next = 0;
  Expectation reference;
  Expectation candidate;
  double kl = 0;  // of the candidate's distribution from the reference's, in nats
};

// Each has the logits of the window's scored part, a row for each position.
std::vector<Divergence> diverge(const Window& window, const Dense& reference, const Dense& candidate,
                                const Algebra& algebra);

// Puts a rank's logits in their place, from that row and token on.
void place_logits(const std::vector<float>& logits, Slice rows, size_t first_token, Dense& whole);

}  // namespace assay

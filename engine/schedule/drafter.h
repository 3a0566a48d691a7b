#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/api/sampling.h"
#include "engine/api/token.h"

namespace assay {

struct DraftRequest {
  uint64_t stream = 0;        // the same in every request for one reply
  std::vector<Token> tokens;  // its prompt, and all that has been decoded
  size_t most = 0;            // at least 1
  Sampling sampling;
  uint64_t key = 0;  // of its draws
};

// Guesses how replies go on. A step checks a whole draft at once, and keeps a token only if the model chooses
// it too, so a draft can change nothing but the time.
class Drafter {
 public:
  virtual ~Drafter() = default;

  // One for each request, which may be empty.
  virtual std::vector<std::vector<Token>> draft(std::span<const DraftRequest> requests) = 0;
  // That reply has ended.
  virtual void forget(uint64_t /*stream*/) {}
};

}  // namespace assay

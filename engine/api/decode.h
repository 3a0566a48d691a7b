#pragma once

#include <cstddef>
#include <vector>

#include "engine/api/token.h"

namespace assay {

// Exactly so many greedy tokens after a prompt, whatever they are: a load of a known size.
struct DecodeRequest {
  std::vector<Token> prompt;
  size_t tokens = 1;
};

// Each is sent as soon as it is known.
struct DecodedToken {
  size_t request = 0;  // its index in the submission
  Token token = 0;
};

}  // namespace assay

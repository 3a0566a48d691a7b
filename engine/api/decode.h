#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "engine/api/sampling.h"
#include "engine/api/token.h"

namespace assay {

// Exactly so many tokens after a prompt, whatever they are, unless the stream is dropped.
struct DecodeRequest {
  std::vector<Token> prompt;
  size_t tokens = 1;
  Sampling sampling;
  uint64_t key = 0;  // of its draws
};

// Each is sent as soon as it is known.
struct DecodedToken {
  size_t request = 0;  // its index in the submission
  Token token = 0;
  // Stamped by the engine, since a caller's thread may wake late while the engine has every core.
  std::chrono::steady_clock::time_point known_at;
};

// How likely a token was in its place, beside the likeliest there. Both are natural logarithms.
struct RatedToken {
  double log_probability = 0;
  Token likeliest = 0;
  double highest = 0;
};

// When each piece of a reply came: a token of the built-in engine, or a chunk of a server's text.
struct TimedReply {
  std::vector<std::chrono::steady_clock::time_point> pieces;  // at least one, unless it failed
  size_t prompt_tokens = 0;
  size_t cached_tokens = 0;  // of the prompt's
  size_t output_tokens = 0;
  std::string error;
};

}  // namespace assay

#pragma once

#include <span>
#include <vector>

#include "engine/tokenizer/tokenizer.h"

namespace assay {

// The tokens of a text that are read together.
struct TokenWindow {
  size_t begin = 0;
  size_t end = 0;
};

// Windows overlap by a quarter, and this leaves them a token to share.
constexpr size_t kLeastWindowTokens = 4;

// At least one, with at most `room` tokens each. The first is what truncation would leave. Each of the others
// repeats the last quarter of the one before, and a little more if it can so start with a word.
std::vector<TokenWindow> cut_into_windows(std::span<const PlacedToken> tokens, size_t room);

// Those of a window's tokens that stand further from an edge in it than in its neighbours.
TokenWindow core_of(std::span<const TokenWindow> windows, size_t index);

}  // namespace assay

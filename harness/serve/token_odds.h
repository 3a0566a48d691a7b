// A choice's `logprobs`. Of the rivals in each place, only the likeliest is known.
#pragma once

#include <span>

#include "base/value.h"
#include "engine/api/decode.h"
#include "engine/tokenizer/tokenizer.h"

namespace assay {

// The ratings are of the last tokens: a prompt's first has none. Offsets start at `offset`.
Value completion_odds(std::span<const Token> tokens, std::span<const RatedToken> ratings, size_t offset,
                      const Tokenizer& tokenizer);

Value chat_odds(std::span<const Token> tokens, std::span<const RatedToken> ratings,
                const Tokenizer& tokenizer);

}  // namespace assay

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/api/encoder.h"
#include "engine/tokenizer/tokenizer.h"

namespace assay {

struct TokenLabel {
  std::string_view name;
  float chance = 0;
};

// A word takes its first token's label, and joins the words before it if they are of its type, unless its
// label begins an entity (B-, S-, U-) or theirs ended one (E-, L-, S-, U-). A score is the mean over the
// words.
std::vector<Entity> group_entities(std::span<const PlacedToken> tokens, std::span<const TokenLabel> labels);

}  // namespace assay

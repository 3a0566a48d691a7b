#pragma once

#include "engine/schedule/drafter.h"

namespace assay {

// Finds the longest earlier match for the text's end, and proposes what followed there. It serves replies
// that quote, edit or repeat.
class PromptLookup final : public Drafter {
 public:
  std::vector<std::vector<Token>> draft(std::span<const DraftRequest> requests) override;
};

}  // namespace assay

#pragma once

#include <cstddef>
#include <optional>

#include "engine/hub/model_files.h"

namespace assay {

// How many tokens a request is cut to. Both are out of any text's reach if no window is known.
struct RemoteWindow {
  bool known = false;
  size_t to_generate = 0;
  size_t to_score = 0;
};

// The first of: what the user asks for, what the server says, and what the tokenizer's config.json says.
RemoteWindow choose_window(std::optional<size_t> asked, std::optional<size_t> served,
                           const std::optional<ModelFiles>& tokenizer);

}  // namespace assay

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/error.h"
#include "engine/api/message.h"
#include "engine/api/sampling.h"

namespace assay {

// Text after a prompt, until the model ends it, a stop string shows, or the tokens run out.
struct GenerateRequest {
  std::string prompt;
  size_t max_tokens = 256;
  std::vector<std::string> stop;  // none is empty
  size_t samples = 1;
  Sampling sampling;
  uint64_t seed = 0;  // with a sample's number, all that its draws depend on
  // If there are any, they take the prompt's place, in the model's chat template.
  Conversation messages;
  Place origin;
  std::string retrieved;  // the part of the prompt that rails are to check as retrieved text
  bool skips_rails = false;
};

struct Reply {
  std::string text;      // without the thinking, and cut before any stop string
  std::string thinking;  // a reasoning model's
  bool cut_off = false;  // by `max_tokens`
  bool thinking_unfinished = false;
  bool blocked = false;  // by a rail, whose message the text is

  bool operator==(const Reply&) const = default;
};

struct GenerateResult {
  size_t request = 0;  // its index in the submission
  std::vector<Reply> replies;
  bool truncated = false;  // the start of the prompt did not fit the window
  std::string error;       // if not empty, a server failed this request, and there are no replies
};

}  // namespace assay

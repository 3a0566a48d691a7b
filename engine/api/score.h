#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/error.h"
#include "engine/api/message.h"

namespace assay {

// How likely is each continuation after the context?
struct ScoreRequest {
  std::string context;
  std::vector<std::string> continuations;
  // Each continuation is a document of any length, scored window by window. The context is not used.
  bool rolling = false;
  // The row or line that the request came from, for errors.
  Place origin;
  // If there are any, they take the context's place, in the model's chat template.
  Conversation messages;
};

struct ScoreResult {
  size_t request = 0;                  // its index in the submission
  std::vector<double> loglikelihoods;  // natural logarithms, one per continuation
  std::vector<bool> greedy;            // whether each is what greedy decoding would have written
  bool truncated = false;              // the start of the context did not fit the window
  // A server's token spans the join of the context and a continuation, so it was not cut as lm-eval cuts it.
  bool split_join = false;
  std::string error;     // if not empty, a server failed this request, and there are no figures
  bool blocked = false;  // by a rail; there are none then either
};

}  // namespace assay

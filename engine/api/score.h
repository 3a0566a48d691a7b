#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/error.h"

namespace assay {

// How likely is each continuation after the context?
struct ScoreRequest {
  std::string context;
  std::vector<std::string> continuations;
  // Each continuation is a document of any length, scored window by window. The context is not used.
  bool rolling = false;
  // The row or line that the request came from, for errors.
  Place origin;
};

struct ScoreResult {
  size_t request = 0;                  // its index in the submission
  std::vector<double> loglikelihoods;  // natural logarithms, one per continuation
  std::vector<bool> greedy;            // whether each is what greedy decoding would have written
  bool truncated = false;              // the start of the context did not fit the window
};

}  // namespace assay

#pragma once

#include <vector>

#include "engine/api/language_model.h"

namespace assay {

// A closed loop: each of `concurrency` callers sends its next request when its last has ended.
struct Load {
  size_t prompt_tokens = 512;
  size_t output_tokens = 128;
  size_t requests = 8;
  size_t concurrency = 1;
};

// In seconds from the start of the load.
struct RequestTiming {
  double sent = 0;
  double first_token = 0;
  double last_token = 0;
};

// Warms the model up, and then times each request. Prompts are random tokens that share no prefix.
std::vector<RequestTiming> apply_load(const Load& load, LanguageModel& model, size_t vocabulary);

}  // namespace assay

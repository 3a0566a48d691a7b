#pragma once

#include <optional>

#include "engine/api/decode.h"
#include "engine/text/model_tokenizer.h"
#include "harness/serve/call.h"

namespace assay {

// A call as the built-in engine takes it.
struct EngineCall {
  struct Prompt {
    std::vector<Token> tokens;
    std::string text;
    bool opens_thinking = false;
    size_t max_tokens = 0;
  };

  // Refuses what the engine cannot do, and what does not fit the window.
  EngineCall(const Call& call, const ModelTokenizer& tokenizer, size_t window);

  std::vector<Prompt> prompts;
  Sampling sampling{.temperature = 1};
  uint64_t seed = random_key();
  std::vector<std::string> stop;
  bool ignores_ends;
  bool echoes;
  bool wants_odds;
  bool wants_usage;
};

}  // namespace assay

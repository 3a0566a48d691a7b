#pragma once

#include <vector>

#include "engine/api/generate.h"
#include "engine/api/score.h"
#include "engine/schedule/passage.h"
#include "engine/text/model_tokenizer.h"

namespace assay {

// A request cut into passages that fit the window, by lm-evaluation-harness's rules.
struct TokenizedRequest {
  // Moving a vector keeps its elements in place, so the passages' views survive a move but not a copy.
  std::vector<std::vector<Token>> storage;
  std::vector<Passage> passages;
  // For each passage, the continuation that it belongs to. A document has many; an empty text has none.
  std::vector<size_t> owners;
  size_t continuations = 0;
  bool truncated = false;
  Place origin;
};

TokenizedRequest tokenize_request(const ScoreRequest& request, const ModelTokenizer& tokenizer,
                                  size_t window);

struct TokenizedPrompt {
  std::vector<Token> tokens;  // never empty, and with room after them for the whole reply
  bool truncated = false;
  bool opens_thinking = false;
};

TokenizedPrompt tokenize_prompt(const GenerateRequest& request, const ModelTokenizer& tokenizer,
                                size_t window);

// Where to cut the requests into runs of about equal work, from 0 to their count. Neighbours share the most,
// so they stay together.
std::vector<size_t> cut_evenly(const std::vector<TokenizedRequest>& requests, size_t runs);

}  // namespace assay

// Requests as a server will see them, checked before any is sent.
#pragma once

#include <vector>

#include "engine/api/generate.h"
#include "engine/api/score.h"
#include "engine/remote/dialect.h"
#include "engine/remote/echo.h"
#include "engine/text/tokenized_request.h"

namespace assay {

struct GenerationPlan {
  Question question;  // its key is the request's, from which each sample's is made
  bool chat = false;
  bool opens_thinking = false;
  GenerateResult result;  // with room for each sample
};

// The tokenizer may be null.
GenerationPlan plan_generation(GenerateRequest request, const ModelTokenizer* tokenizer, size_t window,
                               bool chat_only);

// Its parts are the passages of its tokens or, with no tokenizer, the continuations of its text.
struct ScoringPlan {
  ScoreRequest text;
  TokenizedRequest tokens;
  std::vector<EchoScore> scores;  // by part

  ScoreResult result() const;
};

ScoringPlan plan_scoring(const ScoreRequest& request, const ModelTokenizer* tokenizer, size_t window);

}  // namespace assay

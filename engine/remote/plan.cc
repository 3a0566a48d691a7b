#include "engine/remote/plan.h"

#include <fmt/core.h>

#include "base/text.h"
#include "engine/text/reply_writer.h"

namespace assay {
namespace {

void expect_scorable_as_text(const ScoreRequest& request) {
  const auto refuse = [&](std::string_view what) {
    throw bad_input(request.origin, fmt::format("a server can score {} only as token ids", what),
                    "Name the model's tokenizer with --tokenizer.");
  };
  if (!request.messages.empty()) refuse("a conversation");
  if (request.rolling) refuse("a whole document");
  if (strip(request.context).empty()) refuse("text with no context");
}

}  // namespace

GenerationPlan plan_generation(GenerateRequest request, const ModelTokenizer* tokenizer, size_t window,
                               bool chat_only) {
  if (chat_only && request.messages.empty()) request.messages = {{"user", request.prompt}};
  const bool chat = !request.messages.empty();
  GenerationPlan plan{{chat ? to_value(request.messages) : request.prompt, request.max_tokens, request.stop,
                       request.sampling, request.seed},
                      chat,
                      !chat && opens_thinking(request.prompt),
                      {.replies = std::vector<Reply>(request.samples)}};
  if (tokenizer == nullptr) return plan;

  const TokenizedPrompt prompt = tokenize_prompt(request, *tokenizer, window);
  plan.opens_thinking = prompt.opens_thinking;
  // Not every server takes ids, so they are sent only where text cannot say the same.
  if (!chat_only && (prompt.truncated || (!chat && request.prompt.empty()))) {
    plan.question.prompt = Value::list_of(prompt.tokens);
    plan.chat = false;
    plan.result.truncated = prompt.truncated;
  }
  return plan;
}

ScoreResult ScoringPlan::result() const {
  ScoreResult total{.loglikelihoods = std::vector<double>(tokens.continuations),
                    .greedy = std::vector<bool>(tokens.continuations, true),
                    .truncated = tokens.truncated};
  for (size_t part = 0; part < scores.size(); ++part) {
    total.loglikelihoods[tokens.owners[part]] += scores[part].loglikelihood;
    if (!scores[part].greedy) total.greedy[tokens.owners[part]] = false;
    total.split_join |= scores[part].split_join;
  }
  return total;
}

ScoringPlan plan_scoring(const ScoreRequest& request, const ModelTokenizer* tokenizer, size_t window) {
  ScoringPlan plan;
  if (tokenizer != nullptr) {
    plan.tokens = tokenize_request(request, *tokenizer, window);
  } else {
    expect_scorable_as_text(request);
    plan.text = request;
    plan.tokens.continuations = request.continuations.size();
    for (size_t i = 0; i < request.continuations.size(); ++i) plan.tokens.owners.push_back(i);
  }
  plan.scores.resize(plan.tokens.owners.size());
  return plan;
}

}  // namespace assay

#include "engine/builtin/speculation.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "engine/builtin/model_setup.h"
#include "engine/speculate/draft_model.h"
#include "engine/speculate/prompt_lookup.h"

namespace assay {
namespace {

// The model's device and precision, on the first GPU of each replica, and nothing that was fitted to it.
EngineOptions options_of_draft(const EngineOptions& model) {
  EngineOptions draft{.device = model.device,
                      .precision = model.precision,
                      .instruction_set = model.instruction_set,
                      .random_weights = model.random_weights,
                      .threads = model.threads,
                      .batch_tokens = model.batch_tokens,
                      .kv_cache = model.kv_cache};
  draft.quantization.code = model.quantization.code;
  for (size_t i = 0; i < model.gpus.size(); i += model.tensor_parallel) draft.gpus.push_back(model.gpus[i]);
  return draft;
}

std::unique_ptr<ModelSetup> open_draft(const EngineOptions& options) {
  try {
    return std::make_unique<ModelSetup>(options.speculate, options_of_draft(options));
  } catch (const Error& error) {
    if (error.fault() != Fault::input) throw;
    throw bad_input(error.place(), "as the draft model: " + error.problem(),
                    error.remedy() + " --speculate also takes `lookup` or `off`.");
  }
}

}  // namespace

Speculation::Speculation(const EngineOptions& options)
    : looks_up_(options.speculate == EngineOptions::kPromptLookup),
      draft_(options.has_draft_model() ? open_draft(options) : nullptr) {}

Speculation::Speculation() = default;
Speculation& Speculation::operator=(Speculation&&) noexcept = default;
Speculation::~Speculation() = default;

MemoryNeeds Speculation::needs() const { return draft_ ? draft_->needs() : MemoryNeeds(); }

// Another tokenizer would do no harm, but hardly a token of its drafts would be right.
void Speculation::expect_tokens_of(const Tokenizer& tokenizer, const std::string& model) const {
  if (!draft_) return;
  const Tokenizer& own = draft_->tokenizer().plain();
  for (Token token = 0; token < std::min(own.vocabulary_size(), tokenizer.vocabulary_size()); ++token) {
    if (own.is_special(token) || tokenizer.is_special(token) ||
        own.text_of(token) == tokenizer.text_of(token))
      continue;
    throw bad_input({"--speculate"},
                    fmt::format("token {} is {} to {}, but {} to {}", token, excerpt(own.text_of(token)),
                                draft_->source().files().name(), excerpt(tokenizer.text_of(token)), model),
                    "Give a smaller model with the same tokenizer, or `lookup`.");
  }
}

std::unique_ptr<Drafter> Speculation::make_drafter(size_t replica, const SchedulerLimits& limits,
                                                   size_t vocabulary) const {
  if (!draft_) return looks_up_ ? std::make_unique<PromptLookup>() : nullptr;
  SchedulerLimits own = draft_->limits();
  own.cache_tokens = limits.cache_tokens;
  own.keeps_shared_prefixes = limits.keeps_shared_prefixes;
  // Loaded for the first draft, which a run that only scores never asks for.
  const auto forward = [start = draft_->starter(replica, own.cache_tokens),
                        rank =
                            std::shared_ptr<RankGroup>()](const std::shared_ptr<const Step>& step) mutable {
    if (!rank) rank = std::make_shared<RankGroup>(1, start);
    rank->submit(step);
    return merge_shards(*step, rank->collect());
  };
  return std::make_unique<DraftModel>(forward, own, draft_->window(), vocabulary);
}

}  // namespace assay

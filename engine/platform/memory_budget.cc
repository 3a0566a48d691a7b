#include "engine/platform/memory_budget.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "engine/schedule/page_table.h"

namespace assay {
namespace {

std::string gigabytes(size_t bytes) { return fmt::format("{:.2f} GB", static_cast<double>(bytes) / 1e9); }

// A tenth is left for the items, the prefix tree, the libraries and the rest of the machine.
size_t budget_of(size_t usable_bytes) { return usable_bytes / 10 * 9; }

}  // namespace

MemoryNeeds most_needed(const Shard& whole, size_t ranks,
                        const std::function<MemoryNeeds(const Shard&)>& needs_of) {
  MemoryNeeds most;
  for (size_t rank = 0; rank < ranks; ++rank) {
    const MemoryNeeds own = needs_of(shard_of(whole, rank, ranks));
    most = {std::max(most.weights, own.weights), std::max(most.workspace, own.workspace),
            std::max(most.per_cached_token, own.per_cached_token)};
  }
  return most;
}

size_t cache_tokens_that_fit(const MemoryNeeds& needs, size_t usable_bytes) {
  const size_t budget = budget_of(usable_bytes);
  const size_t room = (budget - std::min(budget, needs.weights + needs.workspace)) / needs.per_cached_token;
  return room - room % PageTable::kPageSlots;
}

size_t budget_cache_tokens(const ModelSource& source, const Platform& platform, std::optional<size_t> asked,
                           size_t ample, const MemoryNeeds& draft_model) {
  const MemoryNeeds own = platform.needs(source.whole());
  const MemoryNeeds needs{own.weights + draft_model.weights, own.workspace + draft_model.workspace,
                          own.per_cached_token + draft_model.per_cached_token};
  const size_t usable = platform.usable_bytes();
  const size_t fitting = cache_tokens_that_fit(needs, usable);
  if (fitting == 0) {
    throw bad_input(
        {source.files().name()},
        fmt::format("it does not fit: a rank needs {} for weights and {} for a batch, and can use {}",
                    gigabytes(needs.weights), gigabytes(needs.workspace), gigabytes(budget_of(usable))),
        draft_model.weights > 0 ? "That is with the draft model. Give --speculate a smaller one, or `lookup`."
                                : platform.how_to_fit(source.whole()));
  }
  if (asked && *asked > fitting) {
    throw bad_input({"--cache-tokens"},
                    fmt::format("a cache of {} tokens needs {}, which does not fit beside the weights",
                                *asked, gigabytes(*asked * needs.per_cached_token)),
                    fmt::format("Ask for at most {}.", fitting));
  }
  return PageTable::slots_for(asked.value_or(std::min(ample, fitting)));
}

}  // namespace assay

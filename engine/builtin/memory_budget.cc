#include "engine/builtin/memory_budget.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "engine/schedule/page_table.h"

namespace assay {
namespace {

std::string gigabytes(size_t bytes) { return fmt::format("{:.2f} GB", static_cast<double>(bytes) / 1e9); }

}  // namespace

size_t budget_cache_tokens(const std::string& model, const MemoryNeeds& needs, size_t usable_bytes,
                           std::optional<size_t> asked, size_t ample) {
  // A tenth is left for the items, the prefix tree and the rest of the machine.
  const size_t budget = usable_bytes / 10 * 9;
  const size_t fixed = needs.weights + needs.workspace;
  const size_t room = (budget - std::min(budget, fixed)) / needs.per_cached_token;
  const size_t fitting = room - room % PageTable::kPageSlots;
  if (fitting == 0) {
    throw bad_input({model},
                    fmt::format("its weights need {} and a batch needs {}, but only {} of memory can be used",
                                gigabytes(needs.weights), gigabytes(needs.workspace), gigabytes(budget)),
                    "Use a smaller model or --batch-tokens, or a machine with more memory.");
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

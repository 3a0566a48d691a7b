#pragma once

#include <functional>
#include <optional>

#include "engine/platform/platform.h"

namespace assay {

// The most that any of that many ranks needs.
MemoryNeeds most_needed(const Shard& whole, size_t ranks,
                        const std::function<MemoryNeeds(const Shard&)>& needs_of);

size_t cache_tokens_that_fit(const MemoryNeeds& needs, size_t usable_bytes);

// Fixes the size of the KV cache, and with it all the memory that a rank will take. The cache gets `asked`
// tokens if that is given, else `ample` or as many as fit. What cannot fit is refused, with the sizes.
size_t budget_cache_tokens(const ModelSource& source, const Platform& platform, std::optional<size_t> asked,
                           size_t ample, const MemoryNeeds& draft_model = {});

}  // namespace assay

#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace assay {

// What a model needs on its device, in bytes.
struct MemoryNeeds {
  size_t weights = 0;
  size_t workspace = 0;
  size_t per_cached_token = 0;
};

// Fixes the size of the KV cache, and with it all the memory that the engine will take. The cache gets
// `asked` tokens if that is given, else `ample` or as many as fit. What cannot fit is refused, with the
// sizes.
size_t budget_cache_tokens(const std::string& model, const MemoryNeeds& needs, size_t usable_bytes,
                           std::optional<size_t> asked, size_t ample);

}  // namespace assay

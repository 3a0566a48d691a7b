#pragma once

#include "engine/backend/architecture.h"
#include "engine/model/weights.h"

namespace assay {

// A model, or one rank's part of it, which is a narrower model of the same kind.
struct Shard {
  Architecture architecture;
  WeightSources weights;
};

size_t most_ranks(const Architecture& architecture);

// A rank gets a run of the query heads with a copy of each KV head that they read, a run of the MLP's width
// and a run of the vocabulary. The runs need not be equal. Nothing is copied.
Shard shard_of(const Shard& whole, size_t rank, size_t ranks);

}  // namespace assay

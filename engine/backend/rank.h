#pragma once

#include "engine/backend/step.h"

namespace assay {

// One shard of a model, loaded here or in another process.
class Rank {
 public:
  virtual ~Rank() = default;

  // Every rank must be given the same steps in the same order.
  virtual ShardResult forward(const Step& step) = 0;
};

}  // namespace assay

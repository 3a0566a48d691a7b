#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/backend/rank.h"
#include "engine/model/layer.h"
#include "engine/model/shard.h"

namespace assay {

// A shard loaded on a back end, and the one forward pass.
class Transformer final : public Rank {
 public:
  // Takes all the memory that it will ever need. `after_each` is called once a matrix has been copied.
  Transformer(const Shard& shard, std::unique_ptr<Backend> backend, size_t cache_slots,
              const std::function<void()>& after_each);

  ShardResult forward(const Step& step) override;

 private:
  void pass();

  std::unique_ptr<Backend> backend_;
  Workspace rows_;
  std::unique_ptr<Matrix> embedding_;
  std::unique_ptr<Matrix> positions_;
  std::vector<Layer> layers_;
  std::unique_ptr<Norm> final_norm_;
  std::unique_ptr<Matrix> head_;
};

}  // namespace assay

#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/backend/backend.h"
#include "engine/backend/rank.h"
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
  using Layer = LayerOf<std::unique_ptr<Matrix>, std::unique_ptr<Norm>>;

  void pass();
  void attention_block(size_t index);
  void mlp_block(const Layer& layer);

  Architecture architecture_;
  std::unique_ptr<Backend> backend_;

  std::unique_ptr<Matrix> embedding_;
  std::unique_ptr<Matrix> positions_;
  std::vector<Layer> layers_;
  std::unique_ptr<Norm> final_norm_;
  std::unique_ptr<Matrix> head_;
  std::vector<std::unique_ptr<KvCache>> caches_;

  std::unique_ptr<Activations> residual_;     // [rows, hidden]
  std::unique_ptr<Activations> normed_;       // [rows, hidden]
  std::unique_ptr<Activations> update_;       // [rows, hidden], not yet added to the residual
  std::unique_ptr<Activations> queries_;      // [rows, heads × head_size]
  std::unique_ptr<Activations> keys_values_;  // [rows, 2 × kv_heads × head_size]
  std::unique_ptr<Activations> attended_;     // [rows, heads × head_size]
  std::unique_ptr<Activations> expanded_;     // [rows, mlp], twice that if gated
  std::unique_ptr<Activations> activated_;    // [rows, mlp]
};

}  // namespace assay

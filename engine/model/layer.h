#pragma once

#include <functional>
#include <memory>

#include "engine/backend/backend.h"
#include "engine/model/weights.h"

namespace assay {

// The activations that every layer works in.
struct Workspace {
  Workspace(Backend& backend, const Architecture& architecture);

  // Adds the update to the stream, and leaves the stream's norm in `normed`.
  void add_and_normalize(Backend& backend, const Norm& norm);

  bool post_norm;
  std::unique_ptr<Activations> residual;     // [rows, hidden]
  std::unique_ptr<Activations> normed;       // [rows, hidden]
  std::unique_ptr<Activations> update;       // [rows, hidden], not yet added to the residual
  std::unique_ptr<Activations> queries;      // [rows, heads × head_size]
  std::unique_ptr<Activations> keys_values;  // [rows, 2 × kv_heads × head_size]
  std::unique_ptr<Activations> attended;     // [rows, heads × head_size]
  std::unique_ptr<Activations> expanded;     // [rows, mlp], twice that if gated
  std::unique_ptr<Activations> activated;    // [rows, mlp]
};

// One layer on a back end, with its part of the KV cache. Each block leaves its products' inputs in the
// workspace, where calibration reads them.
class Layer {
 public:
  // `after_each` is called once a matrix has been copied.
  Layer(Backend& backend, const Architecture& architecture, size_t index, const LayerSources& sources,
        size_t cache_slots, const std::function<void()>& after_each);
  // Layers may share a cache if no step reads the keys of an earlier one.
  Layer(Backend& backend, const Architecture& architecture, size_t index, const LayerSources& sources,
        std::shared_ptr<KvCache> cache, const std::function<void()>& after_each,
        const DistanceSource* distances = nullptr);

  // How the attention block begins. The first layer of a pass finds no update to add.
  void normalize_input(Workspace& rows, bool is_first);
  // The last layer drops the rows that are not scored.
  void attention_block(Workspace& rows, bool is_first, bool is_last);
  void mlp_block(Workspace& rows);

 private:
  void finish_update(Workspace& rows, const Norm* norm);

  Backend& backend_;
  AttentionShape shape_;
  AttentionRule rule_;
  LayerOf<std::unique_ptr<Matrix>, std::unique_ptr<Norm>, std::unique_ptr<Norm>> weights_;
  std::unique_ptr<Distances> distances_;
  std::shared_ptr<KvCache> cache_;
};

}  // namespace assay

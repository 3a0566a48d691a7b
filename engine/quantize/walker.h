// A model taken one layer at a time on the CPU, so that one of any size can be calibrated and scanned.
#pragma once

#include <array>

#include "engine/fidelity/windows.h"
#include "engine/model/layer.h"
#include "engine/model/shard.h"
#include "engine/quantize/algebra.h"

namespace assay {

// The residual stream of each window between two layers: [window][position × hidden].
using Streams = std::vector<std::vector<float>>;

// What each of `kLayerMatrices` was given, a row for each token.
using LayerInputs = std::array<std::vector<float>, kLayerMatrices.size()>;

// A back end keeps all that is loaded on it, so each layer gets a new one of these.
class Walker {
 public:
  Walker(const Architecture& architecture, const std::vector<Window>& windows, const Algebra& algebra);

  Streams embed(const WeightSources& weights);
  // Takes each set of streams through that layer.
  void advance(size_t index, const LayerSources& sources, std::span<Streams> sets,
               LayerInputs* seen = nullptr);
  // Calls the action with each window's logits for each set in turn.
  void predict(const WeightSources& weights, std::span<const Streams> sets,
               const std::function<void(size_t window, size_t set, Dense logits)>& action);

 private:
  void begin(size_t window);

  const Architecture& architecture_;
  const std::vector<Window>& windows_;

  std::unique_ptr<Backend> backend_;
  Workspace rows_;
  Step step_;
};

}  // namespace assay

#include "engine/quantize/sensitivity.h"

#include <fmt/core.h>

#include "base/log.h"
#include "engine/fidelity/divergence.h"

namespace assay {

std::vector<double> scan_layers(const ModelSource& source, Quantization quantization,
                                std::vector<Window> windows, const Algebra& algebra) {
  constexpr size_t kMostWindows = 2;
  windows.resize(std::min(windows.size(), kMostWindows));
  quantization.wide_layers.clear();
  const Architecture& architecture = source.whole().architecture;
  const WeightSources& wide = source.wide_weights();
  const WeightSources narrow = quantized(wide, quantization);

  // First the wide model's streams, and then those that went through each layer in its quantized form.
  std::vector<Streams> sets = {Walker(architecture, windows, algebra).embed(wide)};
  ProgressLine progress("Scanning");
  const auto layers = static_cast<int64_t>(architecture.layers);
  for (int64_t layer = 0; layer < layers; ++layer) {
    progress.update(layer * layer, layers * layers, fmt::format("layer {} of {}", layer + 1, layers));
    Streams strayed = sets.front();
    Walker walker(architecture, windows, algebra);
    walker.advance(layer, narrow.layers[layer], {&strayed, 1});
    walker.advance(layer, wide.layers[layer], sets);
    sets.push_back(std::move(strayed));
    source.release_pages();
  }

  std::vector<double> means(architecture.layers);
  Dense reference;
  Walker(architecture, windows, algebra).predict(wide, sets, [&](size_t window, size_t set, Dense logits) {
    if (set == 0) {
      reference = std::move(logits);
      return;
    }
    for (const Divergence& position : diverge(windows[window], reference, logits, algebra))
      means[set - 1] += position.kl / static_cast<double>(windows.size() * logits.rows());
  });
  return means;
}

}  // namespace assay

#include "engine/quantize/walker.h"

#include "engine/cpu/cpu_backend.h"
#include "engine/fidelity/divergence.h"

namespace assay {

Walker::Walker(const Architecture& architecture, const std::vector<Window>& windows, const Algebra& algebra)
    : architecture_(architecture),
      windows_(windows),
      backend_(
          cpu::make_backend(architecture, {algebra.kernels, algebra.pool.size(), windows.front().size()})),
      rows_(*backend_, architecture) {}

void Walker::begin(size_t window) {
  step_ = step_over(windows_[window], {0, windows_[window].size()});
  backend_->begin(step_);
}

Streams Walker::embed(const WeightSources& weights) {
  const auto tokens = backend_->load(weights.embedding, MatrixUse::table);
  const auto positions = weights.positions ? backend_->load(*weights.positions, MatrixUse::table) : nullptr;
  Streams streams;
  for (size_t window = 0; window < windows_.size(); ++window) {
    begin(window);
    backend_->embed(*tokens, positions.get(), *rows_.residual);
    streams.push_back(backend_->read(*rows_.residual));
  }
  return streams;
}

void Walker::advance(size_t index, const LayerSources& sources, std::span<Streams> sets, LayerInputs* seen) {
  Layer layer(*backend_, architecture_, index, sources, windows_.front().size(), [] {});
  const auto note = [&](size_t matrix, const Activations& input) {
    if (seen == nullptr) return;
    const std::vector<float> values = backend_->read(input);
    (*seen)[matrix].insert((*seen)[matrix].end(), values.begin(), values.end());
  };
  for (size_t window = 0; window < windows_.size(); ++window) {
    begin(window);
    for (Streams& streams : sets) {
      std::vector<float>& stream = streams[window];
      backend_->write(stream, *rows_.residual);
      layer.attention_block(rows_, true, false);
      note(0, *rows_.normed);
      note(1, *rows_.normed);
      note(2, *rows_.attended);
      layer.mlp_block(rows_);
      note(3, *rows_.normed);
      note(4, *rows_.activated);
      stream = backend_->read(*rows_.residual);
      std::ranges::transform(stream, backend_->read(*rows_.update), stream.begin(), std::plus());
    }
  }
}

void Walker::predict(const WeightSources& weights, std::span<const Streams> sets,
                     const std::function<void(size_t window, size_t set, Dense logits)>& action) {
  const auto norm = backend_->load(weights.final_norm);
  const auto head = backend_->load(weights.head.value_or(weights.embedding), MatrixUse::head);
  for (size_t window = 0; window < windows_.size(); ++window) {
    for (size_t set = 0; set < sets.size(); ++set) {
      begin(window);
      backend_->write(sets[set][window], *rows_.residual);
      backend_->add_and_normalize(nullptr, *rows_.residual, *norm, *rows_.normed);
      backend_->keep_scored_rows(*rows_.residual, *rows_.normed);
      backend_->predict(*rows_.normed, *head);
      Dense logits(step_.shown_rows.size(), architecture_.vocabulary);
      place_logits(backend_->finish().logits, {0, logits.rows()}, 0, logits);
      action(window, set, std::move(logits));
    }
  }
}

}  // namespace assay

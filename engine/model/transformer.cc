#include "engine/model/transformer.h"

namespace assay {

Transformer::Transformer(const Shard& shard, std::unique_ptr<Backend> backend, size_t cache_slots,
                         const std::function<void()>& after_each)
    : backend_(std::move(backend)), rows_(*backend_, shard.architecture) {
  const auto load = [&](const MatrixSource& source, MatrixUse use) {
    std::unique_ptr<Matrix> matrix = backend_->load(source, use);
    after_each();
    return matrix;
  };
  const WeightSources& weights = shard.weights;
  embedding_ = load(weights.embedding, weights.head ? MatrixUse::table : MatrixUse::head);
  if (weights.head) head_ = load(*weights.head, MatrixUse::head);
  if (weights.positions) positions_ = load(*weights.positions, MatrixUse::table);
  for (size_t index = 0; index < weights.layers.size(); ++index)
    layers_.emplace_back(*backend_, shard.architecture, index, weights.layers[index], cache_slots,
                         after_each);
  final_norm_ = backend_->load(weights.final_norm);
}

ShardResult Transformer::forward(const Step& step) {
  backend_->begin(step);
  backend_->run([this] { pass(); });
  return backend_->finish();
}

void Transformer::pass() {
  backend_->embed(*embedding_, positions_.get(), *rows_.residual);
  backend_->all_reduce(*rows_.residual);
  for (Layer& layer : layers_) {
    layer.attention_block(rows_, &layer == &layers_.front(), &layer == &layers_.back());
    layer.mlp_block(rows_);
  }
  rows_.add_and_normalize(*backend_, *final_norm_);
  backend_->predict(*rows_.normed, head_ ? *head_ : *embedding_);
}

}  // namespace assay

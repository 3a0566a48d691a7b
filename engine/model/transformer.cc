#include "engine/model/transformer.h"

namespace assay {

Transformer::Transformer(Architecture architecture, const WeightSources& weights,
                         std::unique_ptr<Backend> backend, size_t batch_tokens, size_t cache_slots,
                         const std::function<void()>& after_each)
    : architecture_(std::move(architecture)), backend_(std::move(backend)) {
  const auto load = [&](const MatrixSource& source) {
    std::unique_ptr<Matrix> matrix = backend_->load(source);
    after_each();
    return matrix;
  };
  embedding_ = load(weights.embedding);
  if (weights.positions) positions_ = load(*weights.positions);
  for (const auto& layer : weights.layers) {
    layers_.push_back({backend_->load(layer.attention_norm), load(layer.query), load(layer.key_value),
                       load(layer.attention_out), backend_->load(layer.mlp_norm), load(layer.mlp_in),
                       load(layer.mlp_out)});
    caches_.push_back(backend_->make_cache(cache_slots));
  }
  final_norm_ = backend_->load(weights.final_norm);
  if (weights.head) head_ = load(*weights.head);

  const auto rows_of = [&](size_t width) { return backend_->make_activations(batch_tokens, width); };
  residual_ = rows_of(architecture_.hidden);
  normed_ = rows_of(architecture_.hidden);
  update_ = rows_of(architecture_.hidden);
  queries_ = rows_of(architecture_.attention.query_width());
  keys_values_ = rows_of(2 * architecture_.attention.key_width());
  attended_ = rows_of(architecture_.attention.query_width());
  expanded_ = rows_of(architecture_.gated ? 2 * architecture_.mlp : architecture_.mlp);
  activated_ = rows_of(architecture_.mlp);
}

StepResult Transformer::forward(const Step& step) {
  backend_->begin(step);
  backend_->embed(*embedding_, positions_.get(), *residual_);
  for (size_t index = 0; index < layers_.size(); ++index) {
    attention_block(index);
    mlp_block(layers_[index]);
  }
  backend_->add_and_normalize(update_.get(), *residual_, *final_norm_, *normed_);
  return backend_->predict(*normed_, head_ ? *head_ : *embedding_);
}

void Transformer::attention_block(size_t index) {
  const Layer& layer = layers_[index];
  backend_->add_and_normalize(index == 0 ? nullptr : update_.get(), *residual_, *layer.attention_norm,
                              *normed_);
  backend_->multiply(*normed_, *layer.key_value, *keys_values_);
  backend_->write_cache(*keys_values_, *caches_[index]);

  // Once the last layer has a token's keys and values, nothing else about it matters unless it is scored.
  if (index + 1 == layers_.size()) backend_->keep_scored_rows(*residual_, *normed_);

  const float depth = architecture_.scale_by_depth ? static_cast<float>(index + 1) : 1;
  backend_->multiply(*normed_, *layer.query, *queries_);
  backend_->attend(*queries_, *caches_[index], architecture_.score_scale / depth, *attended_);
  backend_->multiply(*attended_, *layer.attention_out, *update_);
}

void Transformer::mlp_block(const Layer& layer) {
  backend_->add_and_normalize(update_.get(), *residual_, *layer.mlp_norm, *normed_);
  backend_->multiply(*normed_, *layer.mlp_in, *expanded_);
  backend_->activate(*expanded_, *activated_);
  backend_->multiply(*activated_, *layer.mlp_out, *update_);
}

}  // namespace assay

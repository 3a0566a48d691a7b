#include "engine/model/transformer.h"

namespace assay {

Transformer::Transformer(const Shard& shard, std::unique_ptr<Backend> backend, size_t cache_slots,
                         const std::function<void()>& after_each)
    : architecture_(shard.architecture), backend_(std::move(backend)) {
  const auto load = [&](const MatrixSource& source, MatrixUse use = MatrixUse::product) {
    std::unique_ptr<Matrix> matrix = backend_->load(source, use);
    after_each();
    return matrix;
  };
  const WeightSources& weights = shard.weights;
  embedding_ = load(weights.embedding, weights.head ? MatrixUse::table : MatrixUse::head);
  if (weights.head) head_ = load(*weights.head, MatrixUse::head);
  if (weights.positions) positions_ = load(*weights.positions, MatrixUse::table);
  for (const auto& layer : weights.layers) {
    layers_.push_back({backend_->load(layer.attention_norm), load(layer.query), load(layer.key_value),
                       load(layer.attention_out), backend_->load(layer.mlp_norm), load(layer.mlp_in),
                       load(layer.mlp_out)});
    caches_.push_back(backend_->make_cache(cache_slots));
  }
  final_norm_ = backend_->load(weights.final_norm);

  residual_ = backend_->make_activations(architecture_.hidden);
  normed_ = backend_->make_activations(architecture_.hidden);
  update_ = backend_->make_activations(architecture_.hidden);
  queries_ = backend_->make_activations(architecture_.attention.query_width());
  keys_values_ = backend_->make_activations(2 * architecture_.attention.key_width());
  attended_ = backend_->make_activations(architecture_.attention.query_width());
  expanded_ = backend_->make_activations(architecture_.gated ? 2 * architecture_.mlp : architecture_.mlp);
  activated_ = backend_->make_activations(architecture_.mlp);
}

ShardResult Transformer::forward(const Step& step) {
  backend_->begin(step);
  backend_->run([this] { pass(); });
  return backend_->finish();
}

void Transformer::pass() {
  backend_->embed(*embedding_, positions_.get(), *residual_);
  backend_->all_reduce(*residual_);
  for (size_t index = 0; index < layers_.size(); ++index) {
    attention_block(index);
    mlp_block(layers_[index]);
  }
  backend_->add_and_normalize(update_.get(), *residual_, *final_norm_, *normed_);
  backend_->predict(*normed_, head_ ? *head_ : *embedding_);
}

void Transformer::attention_block(size_t index) {
  const Layer& layer = layers_[index];
  backend_->add_and_normalize(index == 0 ? nullptr : update_.get(), *residual_, *layer.attention_norm,
                              *normed_);
  backend_->multiply(*normed_, *layer.key_value, *keys_values_);
  backend_->write_cache(*keys_values_, *caches_[index]);

  // Once the last layer has a token's keys and values, nothing else about it matters unless it is scored.
  if (index + 1 == layers_.size()) backend_->keep_scored_rows(*residual_, *normed_);

  AttentionRule rule = architecture_.scores;
  if (architecture_.scale_by_depth) rule.scale /= static_cast<float>(index + 1);
  backend_->multiply(*normed_, *layer.query, *queries_);
  backend_->attend(*queries_, *caches_[index], rule, *attended_);
  backend_->multiply(*attended_, *layer.attention_out, *update_);
  backend_->all_reduce(*update_);
}

void Transformer::mlp_block(const Layer& layer) {
  backend_->add_and_normalize(update_.get(), *residual_, *layer.mlp_norm, *normed_);
  backend_->multiply(*normed_, *layer.mlp_in, *expanded_);
  backend_->activate(*expanded_, *activated_);
  backend_->multiply(*activated_, *layer.mlp_out, *update_);
  backend_->all_reduce(*update_);
}

}  // namespace assay

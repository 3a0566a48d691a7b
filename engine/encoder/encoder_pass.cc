#include "engine/encoder/encoder_pass.h"

namespace assay {
namespace {

// Every token gets the same type's row, so it is added to the positions once and for all.
std::vector<float> positions_with_type(const EncoderArchitecture& architecture,
                                       const EncoderWeights& weights) {
  const std::optional<MatrixSource>& table = weights.body.positions;
  const size_t hidden = architecture.body.hidden;
  std::vector<float> sums((architecture.first_position() + architecture.body.window) * hidden);
  for (size_t row = 0; row < sums.size() / hidden; ++row) {
    for (size_t i = 0; i < hidden; ++i) {
      sums[row * hidden + i] = (table ? table->parts.front().at(row, i) : 0) +
                               (weights.token_type ? weights.token_type->at(0, i) : 0);
    }
  }
  return sums;
}

}  // namespace

EncoderPass::EncoderPass(const EncoderArchitecture& architecture, const EncoderWeights& weights,
                         std::unique_ptr<Backend> backend, size_t batch_tokens,
                         const std::function<void()>& after_each, std::span<const DistanceSource> distances)
    : padding_(architecture.padding),
      first_position_(static_cast<int32_t>(architecture.first_position())),
      backend_(std::move(backend)),
      rows_(*backend_, architecture.body) {
  const WeightSources& body = weights.body;
  embedding_ = backend_->load(body.embedding, MatrixUse::table);
  if (body.positions || weights.token_type) {
    const std::vector<float> positions = positions_with_type(architecture, weights);
    positions_ = backend_->load({{view_of(positions, architecture.body.hidden)}}, MatrixUse::table);
  }
  const std::shared_ptr<KvCache> cache = backend_->make_cache(batch_tokens);
  for (size_t index = 0; index < body.layers.size(); ++index) {
    layers_.emplace_back(*backend_, architecture.body, index, body.layers[index], cache, after_each,
                         distances.empty() ? nullptr : &distances[index]);
  }
  final_norm_ = backend_->load(body.final_norm);
  if (weights.pooler) {
    pooler_ = backend_->load(weights.pooler->dense, MatrixUse::product);
    pooler_activation_ = weights.pooler->activation;
  }
  if (body.head) {
    head_ = backend_->load(*body.head, MatrixUse::product);
    logits_ = backend_->make_activations(body.head->outputs());
  }
  after_each();
}

std::vector<float> EncoderPass::states(Batch batch, size_t layers) {
  begin(batch, false);
  run_layers(layers);
  return backend_->read(*rows_.normed);
}

std::vector<float> EncoderPass::logits(Batch batch) {
  begin(batch, pooler_ != nullptr);
  run_layers(layers_.size());
  if (pooler_) {
    // With a row for each window, its activation is not worth a kernel.
    backend_->multiply(*rows_.normed, *pooler_, *rows_.update);
    std::vector<float> pooled = backend_->read(*rows_.update);
    for (float& value : pooled) value = pooler_activation_(value);
    backend_->write(pooled, *rows_.normed);
  }
  backend_->multiply(*rows_.normed, *head_, *logits_);
  return backend_->read(*logits_);
}

// Each window is a span of its own. All its tokens see each other, so a position hides no key.
void EncoderPass::begin(Batch batch, bool first_tokens_only) {
  step_ = {};
  for (const std::vector<Token>& window : batch) {
    const auto span = static_cast<int32_t>(step_.spans.size());
    const auto first_row = static_cast<int32_t>(step_.rows.size());
    step_.spans.push_back({.first_key = first_row, .key_count = static_cast<int32_t>(window.size())});
    int32_t position = first_position_;
    for (const Token token : window) {
      const auto row = static_cast<int32_t>(step_.rows.size());
      step_.rows.push_back({token, token == padding_ ? token : position++, span, static_cast<Slot>(row)});
      step_.key_slots.push_back(row);
      if (row == first_row || !first_tokens_only) step_.scored_rows.push_back(row);
    }
  }
  backend_->begin(step_);
}

// Leaves their result in `normed`.
void EncoderPass::run_layers(size_t count) {
  backend_->embed(*embedding_, positions_.get(), *rows_.residual);
  for (size_t index = 0; index < count; ++index) {
    layers_[index].attention_block(rows_, index == 0, index + 1 == count);
    layers_[index].mlp_block(rows_);
  }
  if (count < layers_.size()) return layers_[count].normalize_input(rows_, count == 0);
  rows_.add_and_normalize(*backend_, *final_norm_);
}

}  // namespace assay

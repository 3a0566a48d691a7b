#include "engine/model/layer.h"

namespace assay {

Workspace::Workspace(Backend& backend, const Architecture& architecture)
    : post_norm(architecture.post_norm),
      residual(backend.make_activations(architecture.hidden)),
      normed(backend.make_activations(architecture.hidden)),
      update(backend.make_activations(architecture.hidden)),
      queries(backend.make_activations(architecture.attention.query_width())),
      keys_values(backend.make_activations(2 * architecture.attention.key_width())),
      attended(backend.make_activations(architecture.attention.query_width())),
      expanded(backend.make_activations(architecture.gated ? 2 * architecture.mlp : architecture.mlp)),
      activated(backend.make_activations(architecture.mlp)) {}

void Workspace::add_and_normalize(Backend& backend, const Norm& norm) {
  if (post_norm) residual.swap(normed);
  backend.add_and_normalize(update.get(), *residual, norm, *normed);
}

Layer::Layer(Backend& backend, const Architecture& architecture, size_t index, const LayerSources& sources,
             size_t cache_slots, const std::function<void()>& after_each)
    : Layer(backend, architecture, index, sources,
            backend.make_cache(cache_slots, architecture.type_of(index)), after_each) {}

Layer::Layer(Backend& backend, const Architecture& architecture, size_t index, const LayerSources& sources,
             std::shared_ptr<KvCache> cache, const std::function<void()>& after_each,
             const DistanceSource* distances)
    : backend_(backend),
      shape_(architecture.attention),
      rule_(architecture.rule_of(index)),
      cache_(std::move(cache)) {
  const auto load = [&](const MatrixSource& source) {
    std::unique_ptr<Matrix> matrix = backend.load(source, MatrixUse::product);
    after_each();
    return matrix;
  };
  const auto load_if = [&](const std::optional<NormSource>& norm) {
    return norm ? backend.load(*norm) : nullptr;
  };
  weights_ = {backend.load(sources.attention_norm),
              load(sources.query),
              load(sources.key_value),
              load(sources.attention_out),
              backend.load(sources.mlp_norm),
              load(sources.mlp_in),
              load(sources.mlp_out),
              load_if(sources.query_norm),
              load_if(sources.key_norm),
              load_if(sources.attention_update_norm),
              load_if(sources.mlp_update_norm)};
  if (distances != nullptr) distances_ = backend.load(*distances);
}

void Layer::normalize_input(Workspace& rows, bool is_first) {
  if (!is_first) return rows.add_and_normalize(backend_, *weights_.attention_norm);
  backend_.add_and_normalize(nullptr, *rows.residual, *weights_.attention_norm, *rows.normed);
}

void Layer::attention_block(Workspace& rows, bool is_first, bool is_last) {
  normalize_input(rows, is_first);
  backend_.multiply(*rows.normed, *weights_.key_value, *rows.keys_values);
  if (weights_.key_norm) backend_.normalize_heads(*rows.keys_values, shape_.kv_heads, *weights_.key_norm);
  backend_.write_cache(*rows.keys_values, *cache_);

  // Once the last layer has a token's keys and values, nothing else about it matters unless it is scored.
  if (is_last) backend_.keep_scored_rows(*rows.residual, *rows.normed);

  backend_.multiply(*rows.normed, *weights_.query, *rows.queries);
  if (weights_.query_norm) backend_.normalize_heads(*rows.queries, shape_.heads, *weights_.query_norm);
  if (distances_) {
    backend_.attend_by_distance(*rows.queries, *cache_, *distances_, *rows.attended);
  } else {
    backend_.attend(*rows.queries, *cache_, rule_, *rows.attended);
  }
  backend_.multiply(*rows.attended, *weights_.attention_out, *rows.update);
  finish_update(rows, weights_.attention_update_norm.get());
}

void Layer::mlp_block(Workspace& rows) {
  rows.add_and_normalize(backend_, *weights_.mlp_norm);
  backend_.multiply(*rows.normed, *weights_.mlp_in, *rows.expanded);
  backend_.activate(*rows.expanded, *rows.activated);
  backend_.multiply(*rows.activated, *weights_.mlp_out, *rows.update);
  finish_update(rows, weights_.mlp_update_norm.get());
}

void Layer::finish_update(Workspace& rows, const Norm* norm) {
  backend_.all_reduce(*rows.update);
  if (norm != nullptr) backend_.add_and_normalize(nullptr, *rows.update, *norm, *rows.update);
}

}  // namespace assay

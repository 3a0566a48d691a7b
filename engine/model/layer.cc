#include "engine/model/layer.h"

namespace assay {

Workspace::Workspace(Backend& backend, const Architecture& architecture)
    : residual(backend.make_activations(architecture.hidden)),
      normed(backend.make_activations(architecture.hidden)),
      update(backend.make_activations(architecture.hidden)),
      queries(backend.make_activations(architecture.attention.query_width())),
      keys_values(backend.make_activations(2 * architecture.attention.key_width())),
      attended(backend.make_activations(architecture.attention.query_width())),
      expanded(backend.make_activations(architecture.gated ? 2 * architecture.mlp : architecture.mlp)),
      activated(backend.make_activations(architecture.mlp)) {}

Layer::Layer(Backend& backend, const Architecture& architecture, size_t index, const LayerSources& sources,
             size_t cache_slots, const std::function<void()>& after_each)
    : backend_(backend), rule_(architecture.scores), cache_(backend.make_cache(cache_slots)) {
  if (architecture.scale_by_depth) rule_.scale /= static_cast<float>(index + 1);
  const auto load = [&](const MatrixSource& source) {
    std::unique_ptr<Matrix> matrix = backend.load(source, MatrixUse::product);
    after_each();
    return matrix;
  };
  weights_ = {backend.load(sources.attention_norm),
              load(sources.query),
              load(sources.key_value),
              load(sources.attention_out),
              backend.load(sources.mlp_norm),
              load(sources.mlp_in),
              load(sources.mlp_out)};
}

void Layer::attention_block(Workspace& rows, bool is_first, bool is_last) {
  backend_.add_and_normalize(is_first ? nullptr : rows.update.get(), *rows.residual, *weights_.attention_norm,
                             *rows.normed);
  backend_.multiply(*rows.normed, *weights_.key_value, *rows.keys_values);
  backend_.write_cache(*rows.keys_values, *cache_);

  // Once the last layer has a token's keys and values, nothing else about it matters unless it is scored.
  if (is_last) backend_.keep_scored_rows(*rows.residual, *rows.normed);

  backend_.multiply(*rows.normed, *weights_.query, *rows.queries);
  backend_.attend(*rows.queries, *cache_, rule_, *rows.attended);
  backend_.multiply(*rows.attended, *weights_.attention_out, *rows.update);
  backend_.all_reduce(*rows.update);
}

void Layer::mlp_block(Workspace& rows) {
  backend_.add_and_normalize(rows.update.get(), *rows.residual, *weights_.mlp_norm, *rows.normed);
  backend_.multiply(*rows.normed, *weights_.mlp_in, *rows.expanded);
  backend_.activate(*rows.expanded, *rows.activated);
  backend_.multiply(*rows.activated, *weights_.mlp_out, *rows.update);
  backend_.all_reduce(*rows.update);
}

}  // namespace assay

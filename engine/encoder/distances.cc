#include "engine/encoder/distances.h"

namespace assay {

std::vector<DistanceSource> project_distances(const EncoderArchitecture& architecture,
                                              const DistanceWeights& weights, Backend& backend) {
  const size_t buckets = weights.embeddings.rows;
  const size_t hidden = weights.embeddings.columns;
  // Each bucket is a token, alone in its span.
  Step step;
  for (int32_t bucket = 0; static_cast<size_t>(bucket) < buckets; ++bucket) {
    step.spans.push_back({.first_key = bucket, .key_count = 1});
    step.rows.push_back({.span = bucket, .slot = step.key_slots.emplace_back(bucket)});
  }
  std::vector<float> embeddings(buckets * hidden);
  for (size_t bucket = 0; bucket < buckets; ++bucket)
    weights.embeddings.read_row(bucket, &embeddings[bucket * hidden]);

  const auto in = backend.make_activations(hidden);
  const auto out = backend.make_activations(hidden);
  const auto norm = weights.norm ? backend.load(*weights.norm) : nullptr;
  backend.begin(step);
  backend.write(embeddings, *in);
  if (norm) backend.add_and_normalize(nullptr, *in, *norm, *in);
  const auto project = [&](const std::optional<MatrixSource>& source) {
    if (!source) return std::vector<float>(embeddings.size());
    const auto matrix = backend.load(*source, MatrixUse::product);
    backend.multiply(*in, *matrix, *out);
    return backend.read(*out);
  };
  std::vector<DistanceSource> layers;
  layers.reserve(weights.layers.size());
  for (const auto& [query, key] : weights.layers)
    layers.push_back({architecture.buckets, project(query), project(key)});
  backend.finish();
  return layers;
}

}  // namespace assay

#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/backend/architecture.h"
#include "engine/backend/step.h"
#include "engine/backend/tensor.h"

namespace assay {

// Memory on a device, laid out as its back end likes. Each kind is a type of its own so that they cannot be
// mixed up; only the back end that made one looks inside, and it must outlive them.
template <class Tag>
struct DeviceMemory {
  virtual ~DeviceMemory() = default;
};
using Matrix = DeviceMemory<struct MatrixTag>;
using Norm = DeviceMemory<struct NormTag>;
using KvCache = DeviceMemory<struct KvCacheTag>;          // one layer's
using Activations = DeviceMemory<struct ActivationsTag>;  // a row for each token of a step
using Distances = DeviceMemory<struct DistancesTag>;      // one layer's

// DeBERTa's disentangled attention. The distance from a key to a query falls in a bucket b, which has a query
// and a key of its own: their product is then query·key + query·keys[b] + queries[b]·key.
struct DistanceSource {
  std::vector<int32_t> buckets;  // by the query's position less the key's, with 0 in the middle
  std::vector<float> queries;    // [bucket][head][dimension]
  std::vector<float> keys;       // likewise
};

enum class MatrixUse {
  table,    // `embed` alone
  product,  // `multiply`
  head,     // `predict`, and `embed` too if the two are tied
};

// For a back end's own use: its form of one of those.
template <class Handle, class Content>
struct Held final : Handle {
  explicit Held(Content held) : content(std::move(held)) {}
  Content content;
};

// What a shard needs on its device, in bytes.
struct MemoryNeeds {
  size_t weights = 0;
  size_t workspace = 0;
  size_t per_cached_token = 0;
};

// The operations that the forward pass is made of, for one device and one shard's Architecture. One thread
// makes, uses and destroys it.
//
// The rule that every one must keep: a row's bits depend on that row and its prefix alone, not on how many
// other rows there are, where it stands among them, or how the work is shared out.
class Backend {
 public:
  virtual ~Backend() = default;

  // All memory is taken here, before the first step.
  virtual std::unique_ptr<Matrix> load(const MatrixSource& source, MatrixUse use) = 0;
  virtual std::unique_ptr<Norm> load(const NormSource& source) = 0;
  virtual std::unique_ptr<Distances> load(const DistanceSource& source) = 0;
  // Its keys, and the queries that meet them, take the rotary positions of that type of layer. A quantized
  // cache codes each head's key, and its value, by a scale of its own, as a product codes a row.
  virtual std::unique_ptr<KvCache> make_cache(size_t slots, LayerType type) = 0;
  std::unique_ptr<KvCache> make_cache(size_t slots) { return make_cache(slots, LayerType::full); }
  virtual std::unique_ptr<Activations> make_activations(size_t width) = 0;

  // The operations that follow work on all the rows of this step, which stays valid until `finish`.
  virtual void begin(const Step& step) = 0;
  // Has the effect of calling `pass`, which must ask for the same operations in every step. A device may
  // record them once and replay them.
  virtual void run(const std::function<void()>& pass) { pass(); }
  // Waits for the device, and returns what `predict` found.
  virtual ShardResult finish() = 0;

  // From here on, they work on its scored rows only. Drops the other rows of both arguments.
  virtual void keep_scored_rows(Activations& residual, Activations& normed) = 0;

  // A token of another shard gives zeros.
  virtual void embed(const Matrix& tokens, const Matrix* positions, Activations& out) = 0;
  // residual += update, if there is one; out = norm(residual). The last two may be the same rows.
  virtual void add_and_normalize(const Activations* update, Activations& residual, const Norm& norm,
                                 Activations& out) = 0;
  // Replaces each of a row's first heads with its RMS norm.
  virtual void normalize_heads(Activations& rows, size_t heads, const Norm& norm) = 0;
  virtual void multiply(const Activations& in, const Matrix& matrix, Activations& out) = 0;
  virtual void activate(const Activations& in, Activations& out) = 0;

  // Replaces the rows with their sum over all ranks, taken in the order of the ranks.
  virtual void all_reduce(Activations& rows) = 0;

  // Each row holds its keys, then its values. Applies rotary positions to the keys and stores both.
  virtual void write_cache(Activations& keys_values, KvCache& cache) = 0;
  // Applies rotary positions to the queries, and attends to the cache.
  virtual void attend(Activations& queries, const KvCache& cache, const AttentionRule& rule,
                      Activations& out) = 0;
  // For encoders: no span has a parent, a row's slot is its index in the step, and the cache is not
  // quantized.
  virtual void attend_by_distance(const Activations& queries, const KvCache& cache,
                                  const Distances& distances, Activations& out) = 0;

  // The vocabulary head, its log-softmax and the step's draws. Logits stay on the device unless the step
  // shows them, and ranks share only the rows that are drawn from.
  virtual void predict(const Activations& normed, const Matrix& head) = 0;

  // The rows as floats, one after another. These wait for the device, so they are for checks and for the end
  // of an encoder's pass, and not for `run`.
  virtual void write(std::span<const float> values, Activations& rows) = 0;
  virtual std::vector<float> read(const Activations& rows) = 0;
};

}  // namespace assay

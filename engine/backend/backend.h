#pragma once

#include <cstddef>
#include <memory>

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

// The operations that the forward pass is made of, for one device and one Architecture.
//
// The rule that every one must keep: a row's bits depend on that row and its prefix alone, not on how many
// other rows there are, where it stands among them, or how the work is shared out.
class Backend {
 public:
  virtual ~Backend() = default;

  // All memory is taken here, before the first step.
  virtual std::unique_ptr<Matrix> load(const MatrixSource& source) = 0;
  virtual std::unique_ptr<Norm> load(const NormSource& source) = 0;
  virtual std::unique_ptr<KvCache> make_cache(size_t slots) = 0;
  virtual std::unique_ptr<Activations> make_activations(size_t max_rows, size_t width) = 0;

  // The operations that follow work on all the rows of this step, which stays valid until the next.
  virtual void begin(const Step& step) = 0;
  // From here on, they work on its scored rows only. Drops the other rows of both arguments.
  virtual void keep_scored_rows(Activations& residual, Activations& normed) = 0;

  virtual void embed(const Matrix& tokens, const Matrix* positions, Activations& out) = 0;
  // residual += update, if there is one; out = norm(residual).
  virtual void add_and_normalize(const Activations* update, Activations& residual, const Norm& norm,
                                 Activations& out) = 0;
  virtual void multiply(const Activations& in, const Matrix& matrix, Activations& out) = 0;
  virtual void activate(const Activations& in, Activations& out) = 0;

  // Each row holds its keys, then its values. Applies rotary positions to the keys and stores both.
  virtual void write_cache(Activations& keys_values, KvCache& cache) = 0;
  // Applies rotary positions to the queries, and attends to the cache.
  virtual void attend(Activations& queries, const KvCache& cache, float scale, Activations& out) = 0;

  // The vocabulary head and its log-softmax. Logits stay on the device.
  virtual StepResult predict(const Activations& normed, const Matrix& head) = 0;
};

}  // namespace assay

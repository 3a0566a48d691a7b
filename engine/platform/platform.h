#pragma once

#include <memory>

#include "engine/api/language_model.h"
#include "engine/backend/rendezvous.h"
#include "engine/model/model_source.h"
#include "engine/platform/engine_options.h"

namespace assay {

// Where a model's ranks run. This is all that differs between a CPU and GPUs, apart from the back end itself.
class Platform {
 public:
  virtual ~Platform() = default;

  virtual size_t replicas() const = 0;
  virtual size_t batch_tokens() const = 0;

  // Both are for one rank, and the needs are those of the neediest.
  virtual size_t usable_bytes() const = 0;
  virtual MemoryNeeds needs(const Shard& whole) const = 0;
  virtual std::string how_to_fit(const Shard& whole) const = 0;

  virtual std::unique_ptr<Rank> start(const ModelSource& source, size_t replica, const Seat& seat,
                                      size_t cache_slots) const = 0;

  // For a model that is not cut into ranks, on the first device.
  virtual std::unique_ptr<Backend> make_backend(const Architecture& architecture,
                                                size_t batch_tokens) const = 0;

  // Of the weights that are not quantized; nothing if they are held as they are stored.
  virtual std::optional<Element> rounds_weights_to() const = 0;

  virtual bool multiplies_fp8() const { return false; }

  // Fills in the device and the precision.
  virtual void describe(ModelIdentity& identity) const = 0;
};

// If one is asked for, or if the choice is left open and one works.
bool takes_a_gpu(const EngineOptions& options);

std::unique_ptr<Platform> choose_platform(const EngineOptions& options);

std::unique_ptr<Platform> make_cpu_platform(const EngineOptions& options);
std::unique_ptr<Platform> make_gpu_platform(const EngineOptions& options);

}  // namespace assay

#include "base/machine.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/platform/memory_budget.h"
#include "engine/platform/platform.h"

namespace assay {
namespace {

// Enough rows to keep the matrix product busy. More only pushes the activations out of the processor's cache.
constexpr size_t kBatchTokens = 384;

class CpuPlatform final : public Platform {
 public:
  explicit CpuPlatform(const EngineOptions& options)
      : ranks_(options.tensor_parallel),
        setup_{cpu::choose_kernels(options.instruction_set),
               std::max<size_t>(1, options.threads.value_or(usable_cores()) / ranks_),
               options.batch_tokens.value_or(kBatchTokens),
               Seat(),
               options.precision.value_or(Element::f32),
               options.kv_cache} {
    if (options.collectives == CollectivesKind::nccl) {
      throw bad_input({"--collectives"}, "NCCL needs GPUs, and this run is on the CPU",
                      "Leave the flag out.");
    }
  }

  size_t replicas() const override { return 1; }
  size_t batch_tokens() const override { return setup_.batch_tokens; }
  size_t usable_bytes() const override { return usable_memory() / ranks_; }

  MemoryNeeds needs(const Shard& whole) const override {
    return most_needed(whole, ranks_, [&](const Shard& shard) {
      return cpu::memory_needs(shard.architecture, shard.weights.matrices(), setup_);
    });
  }

  std::string how_to_fit(const Shard& /*whole*/) const override {
    return "Use --precision int8 or int4, a smaller model or --batch-tokens, or a machine with more memory.";
  }

  std::unique_ptr<Rank> start(const ModelSource& source, size_t /*replica*/, const Seat& seat,
                              size_t cache_slots) const override {
    cpu::Setup setup = setup_;
    setup.seat = seat;
    return source.load(seat.rank, seat.ranks, cache_slots,
                       [&](const Architecture& shard) { return cpu::make_backend(shard, setup); });
  }

  std::unique_ptr<Backend> make_backend(const Architecture& architecture,
                                        size_t batch_tokens) const override {
    cpu::Setup setup = setup_;
    setup.batch_tokens = batch_tokens;
    return cpu::make_backend(architecture, setup);
  }

  std::optional<Element> rounds_weights_to() const override {
    return setup_.precision == Element::f32 ? std::nullopt : std::optional(setup_.precision);
  }

  void describe(ModelIdentity& identity) const override {
    identity.device = "cpu";
    identity.instruction_set = setup_.kernels.instruction_set;
    identity.precision = name_of(setup_.precision);
    identity.native_speed = setup_.precision == Element::f32;
  }

 private:
  size_t ranks_;
  cpu::Setup setup_;
};

}  // namespace

std::unique_ptr<Platform> make_cpu_platform(const EngineOptions& options) {
  return std::make_unique<CpuPlatform>(options);
}

}  // namespace assay

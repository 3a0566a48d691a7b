#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "base/digest.h"
#include "base/machine.h"
#include "base/text.h"
#include "engine/parallel/rank_process.h"
#include "engine/parallel/team.h"
#include "engine/platform/gpus.h"
#include "engine/platform/memory_budget.h"
#include "engine/platform/platform.h"

namespace assay {
namespace {

// Enough rows for the products to run near the tensor cores' peak.
constexpr size_t kBatchTokens = 8192;

std::vector<cuda::Gpu> pick_gpus(const EngineOptions& options) {
  const std::vector<cuda::Gpu> all = find_gpus();
  const size_t ranks = options.team ? 1 : options.tensor_parallel;
  if (options.gpus.empty() && ranks > all.size()) {
    throw bad_input({"--tp"}, fmt::format("{} ranks need as many GPUs, and there are {}", ranks, all.size()),
                    "Lower it, or name a GPU more than once, as in --device cuda:0,0.");
  }
  if (options.gpus.size() % ranks != 0) {
    throw bad_input({"--device"},
                    fmt::format("{} GPUs cannot be cut into replicas of --tp {}", options.gpus.size(), ranks),
                    fmt::format("Name a multiple of {}.", ranks));
  }
  std::vector<cuda::Gpu> picked;
  for (size_t i = 0; i < std::max(ranks, options.gpus.size()); ++i) {
    const size_t index = options.gpus.empty() ? i : options.gpus[i];
    if (index >= all.size())
      throw bad_input({"--device"}, fmt::format("there is no GPU {}", index),
                      fmt::format("Name one from 0 to {}.", all.size() - 1));
    const cuda::Gpu& gpu = picked.emplace_back(all[index]);
    if (gpu.capability < kLeastCapability) {
      throw bad_input({"--device"},
                      fmt::format("GPU {} ({}) is sm_{}, and the kernels need sm_{}", index, gpu.name,
                                  gpu.capability, kLeastCapability),
                      "Use an A100 or later, or --device cpu.");
    }
    if (gpu.name != picked.front().name) {
      throw bad_input({"--device"},
                      fmt::format("GPUs of two types ({} and {}) would not give the same bits",
                                  picked.front().name, gpu.name),
                      "Name GPUs of one type, as in --device cuda:0,1.");
    }
  }
  return picked;
}

class GpuPlatform final : public Platform {
 public:
  explicit GpuPlatform(const EngineOptions& options)
      : options_(options), gpus_(pick_gpus(options)), precision_(options.precision.value_or(Element::bf16)) {
    if (options.instruction_set != "auto")
      throw bad_input({"--isa"}, "an instruction set is for the CPU", "Leave it out, or use --device cpu.");
    for (size_t replica = 0; replica < replicas(); ++replica) {
      // To learn now, and not in a rank, that it is missing.
      if (uses_nccl(replica)) module_.nccl_version();
    }
  }

  size_t replicas() const override { return options_.team ? 1 : gpus_.size() / ranks(); }
  size_t batch_tokens() const override { return options_.batch_tokens.value_or(kBatchTokens); }

  size_t usable_bytes() const override {
    size_t least = SIZE_MAX;
    for (const cuda::Gpu& gpu : gpus_)
      least = std::min(
          least, module_.free_bytes(gpu.index) / std::ranges::count(gpus_, gpu.index, &cuda::Gpu::index));
    return least;
  }

  MemoryNeeds needs(const Shard& whole) const override { return needs(whole, ranks(), precision_); }

  std::string how_to_fit(const Shard& whole) const override {
    // A narrower precision is named only if it needs fewer ranks than the one before.
    size_t fewest = SIZE_MAX;
    const auto consider = [&](std::vector<std::string>& ways, const std::string& flags, size_t ranks) {
      if (ranks == 0 || ranks >= fewest) return;
      fewest = ranks;
      ways.push_back(fmt::format("{}--tp {}", flags, ranks));
    };
    std::vector<std::string> plain;
    consider(plain, "", least_ranks(whole, precision_));
    if (precision_ == Element::f32)
      consider(plain, "--precision bf16 and ", least_ranks(whole, Element::bf16));
    std::vector<std::string> narrow;
    for (const Scheme scheme : {Scheme{Code::int8}, Scheme{Code::int4, 32}}) {
      consider(narrow, fmt::format("--precision {} and ", name_of(scheme.code)),
               least_ranks({whole.architecture, quantized(whole.weights, {scheme})}, Element::bf16));
    }
    if (fewest == SIZE_MAX)
      return "No --tp or precision fits it on GPUs with this much free. Lower --batch-tokens, or use "
             "--device cpu.";
    if (plain.empty()) plain.swap(narrow);
    const std::string advice =
        fmt::format("With a GPU like this for each rank, it would fit with {}.", join(plain, ", or with "));
    return narrow.empty()
               ? advice
               : fmt::format("{} Quantized, it would with {}.", advice, join(narrow, ", or with "));
  }

  std::unique_ptr<Rank> start(const ModelSource& source, size_t replica, const Seat& seat,
                              size_t cache_slots) const override {
    const Team* team = options_.team.get();
    if (team != nullptr && seat.rank != team->rank) return reach_teammate(*team, seat, cache_slots);
    const cuda::Setup setup{
        .gpu = gpus_[team != nullptr ? 0 : replica * ranks() + seat.rank].index,
        .precision = precision_,
        .threads = std::max<size_t>(1, options_.threads.value_or(usable_cores()) / gpus_.size()),
        .batch_tokens = batch_tokens(),
        .seat = seat,
        .patience = std::chrono::seconds(options_.rank_timeout_seconds),
        .cache = options_.kv_cache};
    if (!uses_nccl(replica)) return load_on_gpu(source, setup, cache_slots);
    module_.hand_over(setup.gpu);
    std::vector<std::string> variables;
    if (shares_a_gpu(replica)) {
      // NCCL refuses two ranks on one GPU, unless they pass for two hosts and talk over loopback.
      variables = {fmt::format("NCCL_HOSTID=assay-{}-{}", ::getpid(), seat.rank), "NCCL_SOCKET_IFNAME=lo",
                   "NCCL_IB_DISABLE=1"};
    }
    RankOrders orders{source.files().local_path(), options_.random_weights, cache_slots, setup,
                      source.quantization()};
    if (const auto& adapter = source.adapter())
      orders.adapter_folder = adapter->files().require(Adapter::kConfigFile).parent_path();
    if (team != nullptr && team->rank > 0) orders.setup.nccl_id = await_nccl_id(*team);
    return start_rank_process(orders, variables);
  }

  std::unique_ptr<Backend> make_backend(const Architecture& architecture,
                                        size_t batch_tokens) const override {
    const cuda::Setup setup{.gpu = gpus_.front().index,
                            .precision = precision_,
                            .threads = options_.threads.value_or(usable_cores()),
                            .batch_tokens = batch_tokens};
    expect_gpu_to_pass(setup, architecture);
    return module_.make_backend(architecture, setup);
  }

  std::optional<Element> rounds_weights_to() const override { return precision_; }

  bool multiplies_fp8() const override { return gpus_.front().capability >= cuda::kLeastFp8Capability; }

  void describe(ModelIdentity& identity) const override {
    identity.device = "cuda";
    identity.instruction_set = gpus_.front().name;
    identity.libraries = fmt::format("cuBLASLt {}, module {}", module_.versions().cublas_lt,
                                     sha256_of_file(cuda_module_path()).substr(0, 16));
    identity.precision = name_of(precision_);
    for (const cuda::Gpu& gpu : gpus_) identity.gpu_addresses.insert(gpu.address);
  }

 private:
  size_t ranks() const { return options_.tensor_parallel; }

  MemoryNeeds needs(const Shard& whole, size_t ranks, Element precision) const {
    return most_needed(whole, ranks, [&](const Shard& shard) {
      return module_.memory_needs(shard.architecture, shard.weights.matrices(),
                                  {.gpu = gpus_.front().index,
                                   .precision = precision,
                                   .batch_tokens = batch_tokens(),
                                   .cache = options_.kv_cache});
    });
  }

  // With room for a fair cache, and each on a GPU like the first. 0 if no number will do.
  size_t least_ranks(const Shard& whole, Element precision) const {
    const size_t usable = module_.free_bytes(gpus_.front().index);
    const size_t wanted = std::min<size_t>(whole.architecture.window, 4096);
    for (size_t ranks = 1; ranks <= most_ranks(whole.architecture); ++ranks) {
      if (cache_tokens_that_fit(needs(whole, ranks, precision), usable) >= wanted) return ranks;
    }
    return 0;
  }

  bool shares_a_gpu(size_t replica) const {
    if (options_.team) return options_.team->shares_a_gpu;
    std::set<int> distinct;
    for (const cuda::Gpu& gpu : std::span(gpus_).subspan(replica * ranks(), ranks()))
      distinct.insert(gpu.index);
    return distinct.size() < ranks();
  }

  bool uses_nccl(size_t replica) const {
    if (options_.team) return true;
    if (ranks() == 1 || options_.collectives == CollectivesKind::local) return false;
    return options_.collectives == CollectivesKind::nccl || !shares_a_gpu(replica);
  }

  EngineOptions options_;
  const cuda::Module& module_ = load_cuda_module();
  std::vector<cuda::Gpu> gpus_;
  Element precision_;
};

}  // namespace

std::unique_ptr<Platform> make_gpu_platform(const EngineOptions& options) {
  return std::make_unique<GpuPlatform>(options);
}

}  // namespace assay

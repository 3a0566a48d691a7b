#include "engine/platform/gpus.h"

#include <fmt/core.h>

#include <set>

#include "base/shared_library.h"

namespace assay {
namespace {

constexpr const char* kDriver = "libcuda.so.1";

Error unusable(const std::string& reason, const std::string& remedy) {
  return bad_input({"--device"}, "CUDA cannot be used: " + reason, remedy + ", or use --device cpu.");
}

// First nothing, for the operations that every model has.
std::vector<CodedPart> parts_to_check(const WeightSources& weights, std::optional<Code> cache) {
  std::vector<CodedPart> parts(1);
  if (cache) parts.push_back({.cache = cache});
  std::set<Code> seen;
  for (const MatrixSource& matrix : weights.matrices()) {
    if (matrix.narrowing && seen.insert(matrix.narrowing->scheme.code).second)
      parts.push_back({.weights = matrix.narrowing->scheme});
  }
  return parts;
}

}  // namespace

bool has_nvidia_driver() { return SharedLibrary(kDriver).failure().empty(); }

std::filesystem::path cuda_module_path() { return beside_program("libassay_cuda.so"); }

const cuda::Module& load_cuda_module() {
  if (!has_nvidia_driver())
    throw unusable(fmt::format("there is no NVIDIA driver ({} was not found)", kDriver), "Install one");
  if (!exists(cuda_module_path())) {
    throw unusable("this build has no CUDA module", "Put nvcc on the PATH and run scripts/assay again");
  }
  SharedLibrary library(cuda_module_path());
  if (const auto entry = library.find<decltype(assay_cuda_module)>("assay_cuda_module")) return *entry();
  throw unusable(library.failure(), "Install the CUDA libraries or add their folder to LD_LIBRARY_PATH");
}

std::vector<cuda::Gpu> find_gpus() {
  const cuda::Module& module = load_cuda_module();
  try {
    // CUDA counts it a failure if there are none.
    return module.gpus();
  } catch (const Error& error) {
    throw bad_input({"--device"}, error.problem(),
                    "Check the driver with nvidia-smi, and CUDA_VISIBLE_DEVICES; or use --device cpu.");
  }
}

std::vector<OperationCheck> check_gpu(int gpu, Element precision, const Architecture& architecture,
                                      const CodedPart& coded) {
  return compare_with_cpu(
      architecture, precision, coded, [&](const Architecture& miniature, size_t batch_tokens) {
        return load_cuda_module().make_backend(
            miniature,
            {.gpu = gpu, .precision = precision, .batch_tokens = batch_tokens, .cache = coded.cache});
      });
}

void expect_gpu_to_pass(const cuda::Setup& setup, const Architecture& architecture, const CodedPart& coded) {
  for (const OperationCheck& check : check_gpu(setup.gpu, setup.precision, architecture, coded)) {
    if (check.passed()) continue;
    throw run_failure({fmt::format("cuda:{}", setup.gpu)},
                      fmt::format("the self-check failed: '{}' in {} is off by {:.2g}, and may be by {:.2g}",
                                  check.operation, name_of(setup.precision), check.error, check.tolerance),
                      "Use --device cpu, and report this with what `assay doctor` prints.");
  }
}

std::unique_ptr<Rank> load_on_gpu(const ModelSource& source, const cuda::Setup& setup, size_t cache_slots) {
  for (const CodedPart& coded : parts_to_check(source.whole().weights, setup.cache))
    expect_gpu_to_pass(setup, source.whole().architecture, coded);
  return source.load(setup.seat.rank, setup.seat.ranks, cache_slots, [&](const Architecture& shard) {
    return load_cuda_module().make_backend(shard, setup);
  });
}

}  // namespace assay

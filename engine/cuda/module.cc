#include "engine/cuda/module.h"

#include <cublasLt.h>
#include <fmt/core.h>

#include <mutex>
#include <set>

#include "engine/cuda/cuda_backend.h"
#include "engine/cuda/nccl_collectives.h"
#include "engine/cuda/runtime.h"

namespace assay::cuda {
namespace {

std::string cuda_version(cudaError_t (*ask)(int*)) {
  int version = 0;
  check(ask(&version), "asking for its version");
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

class CudaModule final : public Module {
 public:
  std::vector<Gpu> gpus() const override {
    int count = 0;
    check(cudaGetDeviceCount(&count), "looking for GPUs");
    std::vector<Gpu> found;
    for (int index = 0; index < count; ++index) {
      cudaDeviceProp gpu{};
      check(cudaGetDeviceProperties(&gpu, index), "looking for GPUs");
      found.push_back(
          {index, gpu.name, gpu.major * 10 + gpu.minor, gpu.totalGlobalMem,
           fmt::format("{:08x}:{:02x}:{:02x}.0", gpu.pciDomainID, gpu.pciBusID, gpu.pciDeviceID)});
    }
    return found;
  }

  size_t free_bytes(int gpu) const override {
    size_t free = 0;
    size_t total = 0;
    check(cudaSetDevice(gpu), "opening the GPU");
    check(cudaMemGetInfo(&free, &total), "asking for its free memory");
    return free;
  }

  void hand_over(int gpu) const override {
    const std::lock_guard lock(mutex_);
    if (used_.contains(gpu)) return;
    check(cudaSetDevice(gpu), "opening the GPU");
    check(cudaDeviceReset(), "closing the GPU");
  }

  Versions versions() const override {
    const size_t blas = cublasLtGetVersion();
    return {cuda_version(cudaDriverGetVersion), cuda_version(cudaRuntimeGetVersion),
            fmt::format("{}.{}.{}", blas / 10000, blas / 100 % 100, blas % 100)};
  }

  std::string nccl_version() const override { return cuda::nccl_version(); }
  std::string make_nccl_id() const override { return cuda::make_nccl_id(); }

  MemoryNeeds memory_needs(const Architecture& architecture, const std::vector<MatrixSource>& matrices,
                           const Setup& setup) const override {
    return cuda::memory_needs(architecture, matrices, setup);
  }

  std::unique_ptr<Backend> make_backend(const Architecture& architecture, const Setup& setup) const override {
    {
      const std::lock_guard lock(mutex_);
      used_.insert(setup.gpu);
    }
    return cuda::make_backend(architecture, setup);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::set<int> used_;
};

}  // namespace
}  // namespace assay::cuda

const assay::cuda::Module* assay_cuda_module() {
  static const assay::cuda::CudaModule module;
  return &module;
}

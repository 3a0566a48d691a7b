// What the program sees of the CUDA module. It needs none of CUDA's headers.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "engine/backend/backend.h"
#include "engine/backend/rendezvous.h"

namespace assay::cuda {

struct Gpu {
  int index = 0;
  std::string name;
  int capability = 0;  // 90 for sm_90
  size_t bytes = 0;
  std::string address;  // on the PCI bus
};

// Earlier cards have no fp8 arithmetic. They get the same codes, held in bf16.
constexpr int kLeastFp8Capability = 89;

struct Versions {
  std::string driver;
  std::string runtime;
  std::string cublas_lt;
};

struct Setup {
  int gpu = 0;
  Element precision = Element::bf16;
  size_t threads = 1;  // on the host, for converting weights
  size_t batch_tokens = 0;
  Seat seat;
  // For ranks that do not share a process.
  std::string nccl_id;
  std::chrono::milliseconds patience{0};
  std::optional<Code> cache;  // int8 or fp8, in place of the precision
};

// Each of these throws an Error that gives CUDA's reason if it cannot.
class Module {
 public:
  virtual ~Module() = default;

  virtual std::vector<Gpu> gpus() const = 0;
  virtual size_t free_bytes(int gpu) const = 0;
  // Leaves the GPU to another process, unless this one has computed on it. In exclusive mode only one may
  // have it open.
  virtual void hand_over(int gpu) const = 0;
  virtual Versions versions() const = 0;

  // NCCL is loaded by these two, so that one GPU can be used without it.
  virtual std::string nccl_version() const = 0;
  virtual std::string make_nccl_id() const = 0;

  // Also refuses a shape that the kernels do not have.
  virtual MemoryNeeds memory_needs(const Architecture& architecture,
                                   const std::vector<MatrixSource>& matrices, const Setup& setup) const = 0;
  virtual std::unique_ptr<Backend> make_backend(const Architecture& architecture,
                                                const Setup& setup) const = 0;
};

}  // namespace assay::cuda

extern "C" const assay::cuda::Module* assay_cuda_module();

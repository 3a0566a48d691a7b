#pragma once

#include <cublasLt.h>

#include <map>
#include <tuple>

#include "engine/cuda/buffers.h"

namespace assay::cuda {

// Up to here a product waits on its weights rather than on arithmetic, and a smaller tile serves it better.
constexpr int kFewRows = 64;
constexpr size_t kProductWorkspace = size_t{32} << 20;  // what NVIDIA advises for Hopper
// With these multiples of N and M, and K in whole runs, an 8-bit product meets every version's rules.
constexpr size_t kEightBitOutputs = 16;
constexpr size_t kEightBitRows = 32;

// Y[M,N] = X[M,K]·Wᵀ + b for one N, K and set of types, and for any M.
//
// Left to itself, cuBLASLt picks an algorithm by M, and so changes a row's bits with the batch. Here two are
// pinned, one for many rows and one for few. They are chosen by rule and never by timing, and only after they
// are seen to give the same bits.
class Product {
 public:
  // Overwrites the weights with a test pattern. Those in int8 give int32 in place of fp32.
  Product(cublasLtHandle_t library, void* workspace, cudaStream_t stream, const Operand& weights,
          Element output, bool biased);

  // In 8 bits, `in` and `out` need room for a multiple of `kEightBitRows`.
  void multiply(const void* in, int rows, const void* weights, const void* bias, void* out);

 private:
  using Layout = Owned<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>;
  class Probe;

  void set_rows(int rows);
  void set_bias(const void* bias);
  std::vector<cublasLtMatmulAlgo_t> candidates(int rows);
  cublasStatus_t start(const cublasLtMatmulAlgo_t& algorithm, const void* in, int rows, const void* weights,
                       void* out);

  cublasLtHandle_t library_;
  void* workspace_;
  cudaStream_t stream_;
  cudaDataType type_;
  Owned<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy> operation_;
  Layout weights_;
  Layout in_;
  Layout out_;
  cublasLtMatmulAlgo_t for_many_{};
  cublasLtMatmulAlgo_t for_few_{};
};

// One back end's products. All its layers share the few that there are.
class Products {
 public:
  explicit Products(cudaStream_t stream);

  // Call this before the weights are filled in, since it may overwrite them.
  Product& prepare(const Operand& weights, Element output, bool biased);

 private:
  cudaStream_t stream_;
  Owned<cublasLtHandle_t, cublasLtDestroy> library_;
  DeviceBytes workspace_ = allocate(kProductWorkspace);
  std::map<std::tuple<int, int, cudaDataType, Element, bool>, Product> by_shape_;
};

}  // namespace assay::cuda

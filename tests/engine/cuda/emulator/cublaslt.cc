// The stand-in for those parts of cuBLASLt that need a GPU. Descriptors are the real library's, so it checks
// their attributes itself.
#include <cublasLt.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <span>

#include "tests/engine/cuda/emulator/device.h"
#include "tests/engine/cuda/emulator/elements.h"
#include "tests/engine/cuda/emulator/machine.h"

using namespace assay::emulator;

struct cublasLtContext {
  int gpu;
};

namespace {

template <class T, class Handle, class Attribute>
T get(cublasStatus_t (*getter)(Handle, Attribute, void*, size_t, size_t*), Handle handle,
      Attribute attribute) {
  T value{};
  size_t written = 0;
  if (getter(handle, attribute, &value, sizeof value, &written) != CUBLAS_STATUS_SUCCESS) std::abort();
  return value;
}

// Column-major.
struct Operand {
  Operand(const void* memory, cublasLtMatrixLayout_t layout)
      : data(const_cast<void*>(memory)),
        type(get<cudaDataType>(cublasLtMatrixLayoutGetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_TYPE)),
        rows(get<size_t>(cublasLtMatrixLayoutGetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_ROWS)),
        columns(get<size_t>(cublasLtMatrixLayoutGetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_COLS)),
        leading(get<size_t>(cublasLtMatrixLayoutGetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_LD)) {}

  size_t size() const {
    if (type == CUDA_R_8I || type == CUDA_R_8F_E4M3) return 1;
    return type == CUDA_R_32F || type == CUDA_R_32I ? 4 : 2;
  }

  bool is_sound(size_t alignment) const {
    return rows > 0 && columns > 0 && leading >= rows && rows * size() % 16 == 0 &&
           leading * size() % 16 == 0 && reinterpret_cast<uintptr_t>(data) % alignment == 0 &&
           is_on_gpu(data, ((columns - 1) * leading + rows) * size(), current_gpu());
  }

  float at(size_t index) const {
    if (type == CUDA_R_8I) return static_cast<int8_t*>(data)[index];
    if (type == CUDA_R_8F_E4M3) return static_cast<float>(static_cast<__nv_fp8_e4m3*>(data)[index]);
    return with_type(type, [&](auto like) -> float { return static_cast<decltype(like)*>(data)[index]; });
  }

  void set(size_t index, float value) const {
    with_type(type, [&](auto like) { static_cast<decltype(like)*>(data)[index] = value; });
  }

  void set(size_t index, int32_t value) const { static_cast<int32_t*>(data)[index] = value; }

  void* data;
  cudaDataType type;
  size_t rows;
  size_t columns;
  size_t leading;
};

// What an algorithm's opaque words hold here.
enum Word { kAlgorithm, kAlignmentOfB };

// D = Aᵀ·B + bias
template <class Sum>
void multiply(const Operand& a, const Operand& b, const Operand& bias, const Operand& d,
              Algorithm algorithm) {
  const size_t depth = a.rows;
  std::vector<Sum> wide(depth * d.rows);
  for (size_t k = 0; k < depth; ++k) {
    for (size_t m = 0; m < d.rows; ++m)
      wide[k * d.rows + m] =
          static_cast<Sum>(a.at(settings().transposes_weights ? k * d.rows + m : m * a.leading + k));
  }
  const bool backwards =
      algorithm == Algorithm::backwards || (algorithm == Algorithm::by_batch && d.columns > 256);
  std::vector<Sum> sums(d.rows);
  for (size_t n = 0; n < d.columns; ++n) {
    std::ranges::fill(sums, 0);
    for (size_t step = 0; step < depth; ++step) {
      const size_t k = backwards ? depth - 1 - step : step;
      const auto factor = static_cast<Sum>(b.at(n * b.leading + k));
      for (size_t m = 0; m < d.rows; ++m) sums[m] += wide[k * d.rows + m] * factor;
    }
    for (size_t m = 0; m < d.rows; ++m)
      d.set(n * d.leading + m, sums[m] + static_cast<Sum>(bias.data != nullptr ? bias.at(m) : 0));
  }
}

int32_t number_of(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t name) {
  return get<int32_t>(cublasLtMatmulDescGetAttribute, operation, name);
}

// Each of these returns the rule that is broken, if one is.

const char* check_sums(cublasLtMatmulDesc_t operation, const Operand& a, const Operand& d, const void* alpha,
                       const void* beta) {
  const int32_t compute = number_of(operation, CUBLASLT_MATMUL_DESC_COMPUTE_TYPE);
  const int32_t scale = number_of(operation, CUBLASLT_MATMUL_DESC_SCALE_TYPE);
  if (*static_cast<const int32_t*>(beta) != 0) return "beta must be 0";
  if (a.type == CUDA_R_8I) {
    if (d.type != CUDA_R_32I || compute != CUBLAS_COMPUTE_32I || scale != CUDA_R_32I ||
        *static_cast<const int32_t*>(alpha) != 1)
      return "int8's sums must be int32, scaled by the integer 1";
    return nullptr;
  }
  if (d.type != CUDA_R_32F && (d.type != a.type || a.size() == 1)) return "the types do not fit";
  if (compute != CUBLAS_COMPUTE_32F || scale != CUDA_R_32F || *static_cast<const float*>(alpha) != 1)
    return "sums must be true fp32, scaled by the float 1";
  return nullptr;
}

// The strictest that any version is known to ask. That K is a multiple of 16 is checked for every type.
const char* check_eight_bits(cublasLtMatmulDesc_t operation, const Operand& a, const Operand& d) {
  if (a.size() != 1) return nullptr;
  if (d.rows % 16 != 0 || d.columns % 32 != 0) return "in 8 bits, m must be a multiple of 16 and n of 32";
  if (d.columns > 65536) return "in 8 bits, n may be at most 65,536";
  if (number_of(operation, CUBLASLT_MATMUL_DESC_EPILOGUE) != CUBLASLT_EPILOGUE_DEFAULT)
    return "int8 has no epilogue, and fp8 no bias in fp32";
  if (get<int8_t>(cublasLtMatmulDescGetAttribute, operation, CUBLASLT_MATMUL_DESC_FAST_ACCUM) != 0)
    return "fast sums give up accuracy";
  for (const auto name : {CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
                          CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER}) {
    if (get<void*>(cublasLtMatmulDescGetAttribute, operation, name) != nullptr)
      return "scales are not emulated";
  }
  return nullptr;
}

bool has_arithmetic_for(const Operand& a) {
  return a.type != CUDA_R_8F_E4M3 || settings().gpus[current_gpu()].capability >= 89;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

size_t cublasLtGetVersion() { return settings().cublas_lt_version; }

cublasStatus_t cublasLtCreate(cublasLtHandle_t* library) {
  *library = new cublasLtContext{current_gpu()};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t library) {
  delete library;
  return CUBLAS_STATUS_SUCCESS;
}

// It offers split-K whatever the preference says, and counts on the alignment that the preference promises.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t /*library*/,
                                              cublasLtMatmulDesc_t /*operation*/, cublasLtMatrixLayout_t a,
                                              cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t /*c*/,
                                              cublasLtMatrixLayout_t /*d*/,
                                              cublasLtMatmulPreference_t preference, int most,
                                              cublasLtMatmulHeuristicResult_t* results, int* count) {
  const auto& offered =
      Operand(nullptr, b).columns <= 64 ? settings().for_few_rows : settings().for_many_rows;
  *count = has_arithmetic_for({nullptr, a}) ? std::min(most, static_cast<int>(offered.size())) : 0;
  for (int i = 0; i < *count; ++i) {
    results[i] = {};
    results[i].algo.data[kAlgorithm] = static_cast<uint64_t>(offered[i]);
    results[i].algo.data[kAlignmentOfB] = get<uint32_t>(cublasLtMatmulPreferenceGetAttribute, preference,
                                                        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES);
  }
  return *count > 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    void* value, size_t bytes, size_t* written) {
  if (attribute != CUBLASLT_ALGO_CONFIG_SPLITK_NUM || bytes != sizeof(int32_t))
    return CUBLAS_STATUS_INVALID_VALUE;
  *static_cast<int32_t*>(value) =
      static_cast<Algorithm>(algorithm->data[kAlgorithm]) == Algorithm::split_k ? 4 : 1;
  *written = bytes;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t library, cublasLtMatmulDesc_t operation, const void* alpha,
                              const void* a_data, cublasLtMatrixLayout_t a_layout, const void* b_data,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* c_data,
                              cublasLtMatrixLayout_t c_layout, void* d_data, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* pinned, void* workspace, size_t workspace_bytes,
                              cudaStream_t stream) {
  const auto lock = lock_machine();
  const auto invalid = [](const char* rule) { return refuse(CUBLAS_STATUS_INVALID_VALUE, rule); };
  const auto attribute = [&](cublasLtMatmulDescAttributes_t name) { return number_of(operation, name); };
  const Operand a(a_data, a_layout);
  const Operand b(b_data, b_layout);
  const Operand d(d_data, d_layout);
  if (pinned == nullptr) return invalid("without an algorithm, a row's bits change with the batch");
  if (library->gpu != current_gpu() || !is_current(stream)) return invalid("another GPU's handle or stream");
  if (attribute(CUBLASLT_MATMUL_DESC_TRANSA) != CUBLAS_OP_T ||
      attribute(CUBLASLT_MATMUL_DESC_TRANSB) != CUBLAS_OP_N)
    return invalid("only the TN form serves every type");
  if (a.rows != b.rows || a.columns != d.rows || b.columns != d.columns)
    return invalid("the shapes do not fit");
  if (a.type != b.type) return invalid("the types do not fit");
  if (!has_arithmetic_for(a)) return CUBLAS_STATUS_NOT_SUPPORTED;
  for (const char* rule : {check_sums(operation, a, d, alpha, beta), check_eight_bits(operation, a, d)}) {
    if (rule != nullptr) return invalid(rule);
  }
  if (!a.is_sound(256) || !b.is_sound(pinned->data[kAlignmentOfB]) || !d.is_sound(256))
    return invalid("a matrix is empty, misaligned, or not all in this GPU's memory");
  if (c_data != d_data || c_layout != d_layout || d_data == b_data) return invalid("D must be C, and not B");
  if (!is_on_gpu(workspace, workspace_bytes, current_gpu()) ||
      reinterpret_cast<uintptr_t>(workspace) % 256 != 0)
    return invalid("the workspace is misaligned, or not in this GPU's memory");

  Operand bias = d;
  bias.columns = 1;
  bias.data = nullptr;
  if (attribute(CUBLASLT_MATMUL_DESC_EPILOGUE) == CUBLASLT_EPILOGUE_BIAS) {
    bias.data = get<void*>(cublasLtMatmulDescGetAttribute, operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER);
    if (!bias.is_sound(16)) return invalid("the bias must have an element of D's type for each row of D");
  }

  const auto algorithm = static_cast<Algorithm>(pinned->data[kAlgorithm]);
  if (algorithm == Algorithm::split_k) return invalid("split-K adds in another order for each batch");
  if (algorithm == Algorithm::forwards_for_few && d.columns > 64) return CUBLAS_STATUS_NOT_SUPPORTED;
  tally().algorithms.insert(algorithm);
  enqueue(stream, [=] {
    (a.type == CUDA_R_8I ? multiply<int32_t> : multiply<float>)(a, b, bias, d, algorithm);
    return true;
  });
  return CUBLAS_STATUS_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// What it takes to find out whether two of cuBLASLt's algorithms add in the same order.
#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {
namespace {

// Between 2^-6 and 4 in size: the products' exponents differ enough for every sum to round. Those of 8 bits
// are too short for that, and so get twice the range.
template <class T>
ASSAY_DEVICE float noise(uint32_t row, uint32_t column) {
  uint32_t bits = (row * 0x9E3779B9U) ^ column;
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
  const auto exponent = static_cast<int>(sizeof(T) == 1 ? bits % 13 : bits >> 29);
  const float size = ldexpf(1 + static_cast<float>(bits >> 8 & 1023) / 1024, exponent - 6);
  return (bits >> 28 & 1) != 0 ? size : -size;
}

// The second half of a row repeats the first; in the input, with its sign changed.
template <class T>
ASSAY_KERNEL(kMostRowThreads)
void fill_kernel(Operand rows, bool is_input) {
  const int half = rows.stride / 2;
  T* row = static_cast<T*>(rows.data) + static_cast<int64_t>(block_index().x) * rows.stride;
  for (int column = thread_index(); column < half; column += thread_count()) {
    const float value = noise<T>(is_input ? 0 : block_index().x + 1, column);
    row[column] = static_cast<T>(value);
    row[half + column] = static_cast<T>(is_input ? -value : value);
  }
}

ASSAY_KERNEL(kMostRowThreads)
void difference_kernel(const uint32_t* rows, const uint32_t* expected, int words, int32_t* flag) {
  const uint32_t* row = rows + static_cast<int64_t>(block_index().x) * words;
  for (int word = thread_index(); word < words; word += thread_count()) {
    if (row[word] != expected[word]) *flag = 1;
  }
}

auto fill_kernel_for(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return fill_kernel<int8_t>;
    case CUDA_R_8F_E4M3: return fill_kernel<__nv_fp8_e4m3>;
    case CUDA_R_16BF: return fill_kernel<__nv_bfloat16>;
    case CUDA_R_16F: return fill_kernel<__half>;
    default: return fill_kernel<float>;
  }
}

}  // namespace

void fill_probe(const Operand& in, const Operand& weights, cudaStream_t stream) {
  for (const Operand* rows : {&in, &weights}) {
    launch("probing a product", fill_kernel_for(rows->type),
           block_per_row(rows->count, rows->stride / kPack, stream), *rows, rows == &in);
  }
}

void flag_difference(const DeviceRows& rows, const void* expected, int32_t* flag, cudaStream_t stream) {
  launch("probing a product", difference_kernel, block_per_row(rows.count, rows.stride / kPack, stream),
         static_cast<const uint32_t*>(rows.data), static_cast<const uint32_t*>(expected),
         static_cast<int>(rows.row_bytes() / sizeof(uint32_t)), flag);
}

}  // namespace assay::cuda

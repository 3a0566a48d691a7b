// Takes the place of kernels/primitives.cuh when the host's compiler builds the kernels. Memory is read here
// and not in the emulator's library, so that the sanitizers see it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "engine/cuda/runtime.h"
#include "tests/engine/cuda/emulator/block.h"
#include "tests/engine/cuda/emulator/device.h"

#define ASSAY_DEVICE inline
#define ASSAY_KERNEL(...)
#define ASSAY_UNROLL

namespace assay::cuda {

using emulator::await_copies;
using emulator::block_index;
using emulator::thread_count;
using emulator::thread_index;
using std::max;
using std::min;

inline void sync_block(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  emulator::barrier(file, line);
}

template <class T>
const T* pool(emulator::WarpOperation operation, const T& own) {
  return static_cast<const T*>(emulator::pool_in_warp(operation, &own, sizeof own));
}

template <class T>
T from_lane(T value, int lane) {
  return pool(emulator::WarpOperation::shuffle, value)[lane];
}

template <class T>
T* shared_memory() {
  return static_cast<T*>(emulator::shared_memory());
}

template <class T>
struct alignas(16) Aligned {
  T content;
};

inline void copy_async(void* to, const void* from, bool present) {
  using Source = Aligned<emulator::Piece>;
  const Source source = present ? *static_cast<const Source*>(from) : Source{};
  emulator::start_copy(to, source.content);
}

inline void load_matrices(uint32_t (&pairs)[4], const void* row, bool transposed = false) {
  using Row = Aligned<uint16_t[8]>;
  emulator::expect_shared_piece(row);
  const Row* rows = pool(emulator::WarpOperation::load_matrices, Row(*static_cast<const Row*>(row)));
  const int lane = thread_index() % emulator::kLanes;
  for (int matrix = 0; matrix < 4; ++matrix) {
    const auto at = [&](int y, int x) -> uint32_t {
      return transposed ? rows[8 * matrix + x].content[y] : rows[8 * matrix + y].content[x];
    };
    pairs[matrix] = at(lane / 4, lane % 4 * 2) | at(lane / 4, lane % 4 * 2 + 1) << 16;
  }
}

inline void load_matrices_transposed(uint32_t (&pairs)[4], const void* row) {
  load_matrices(pairs, row, true);
}

template <class T>
void multiply_add(float (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
  const uint32_t registers[] = {a[0], a[1], a[2], a[3], b0, b1};
  emulator::multiply_add(c, registers, std::is_same_v<T, __half> ? CUDA_R_16F : CUDA_R_16BF);
}

template <class... Parameters>
cudaError_t start_kernel(void (*kernel)(Parameters...), const Launch& launch, Parameters... arguments) {
  static_assert((std::is_trivially_copyable_v<Parameters> && ...) && (sizeof(Parameters) + ...) <= 4096);
  return emulator::launch(reinterpret_cast<const void*>(kernel), launch, [=] { kernel(arguments...); });
}

}  // namespace assay::cuda

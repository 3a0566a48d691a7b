// What the kernels share: launching, 16-byte packs, and sums over a warp or a block.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/cuda/kernels/kernels.h"
#include "engine/cuda/kernels/primitives.cuh"

namespace assay::cuda {

constexpr int kWarp = 32;
constexpr float kInfinity = INFINITY;

template <class... Parameters>
void launch(const char* doing, void (*kernel)(Parameters...), const Launch& how,
            std::type_identity_t<Parameters>... arguments) {
  constexpr size_t kSharedWithoutAsking = size_t{48} << 10;
  if (how.blocks.x == 0) return;
  if (how.shared_bytes > kSharedWithoutAsking) {
    check(
        cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                             cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(how.shared_bytes)),
        doing);
  }
  check(start_kernel(kernel, how, arguments...), doing);
}

// Calls the action with a value of the element's type.
template <class Action>
void with_type(Element element, const Action& action) {
  switch (element) {
    case Element::f32: return action(float());
    case Element::bf16: return action(__nv_bfloat16());
    case Element::f16: return action(__half());
  }
}

constexpr int kMostRowThreads = 512;

// A block for each row. Its size, and so the order of its sums, is set by the row's width alone.
inline Launch block_per_row(int rows, int pieces, cudaStream_t stream, size_t shared_bytes = 0) {
  return {dim3(rows), std::min<unsigned>(round_up(pieces, kWarp), kMostRowThreads), shared_bytes, stream};
}

constexpr int kStreamThreads = 128;

// Rows are wide and may be few, so each is shared among blocks, a pack to a thread.
inline Launch blocks_along_rows(const DeviceRows& rows, cudaStream_t stream) {
  return {dim3(rows.count, divide_up(rows.stride / kPack, kStreamThreads)), kStreamThreads, 0, stream};
}

template <class T>
ASSAY_DEVICE T* row_of(const DeviceRows& rows, int64_t row) {
  return static_cast<T*>(rows.data) + row * rows.stride;
}

// The eight elements that a thread works on at a time, widened.
struct Floats {
  float at[kPack];
};

template <class T>
struct alignas(16) Pack {
  T at[kPack];
};

template <class T>
ASSAY_DEVICE Floats load(const T* from) {
  const Pack<T> pack = *reinterpret_cast<const Pack<T>*>(from);
  Floats floats;
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) floats.at[i] = static_cast<float>(pack.at[i]);
  return floats;
}

template <class T>
ASSAY_DEVICE void store(const Floats& floats, T* to) {
  Pack<T> pack;
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) pack.at[i] = static_cast<T>(floats.at[i]);
  *reinterpret_cast<Pack<T>*>(to) = pack;
}

ASSAY_DEVICE void add_to(Floats& sum, const Floats& term) {
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) sum.at[i] += term.at[i];
}

struct Sum {
  ASSAY_DEVICE float operator()(float a, float b) const { return a + b; }
};
struct Largest {
  ASSAY_DEVICE float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Least {
  ASSAY_DEVICE int operator()(int a, int b) const { return a < b ? a : b; }
};

// Over each aligned group of lanes. They all get the same bits, since the operations commute.
template <int kLanes, class T, class Operation>
ASSAY_DEVICE T reduce_lanes(T value, Operation operation) {
  ASSAY_UNROLL
  for (int step = 1; step < kLanes; step *= 2)
    value = operation(value, from_lane(value, (thread_index() % kWarp) ^ step));
  return value;
}

// Each reduction in a kernel takes a `turn` of its own, and with it this much shared memory.
constexpr size_t kReductionBytes = kWarp * sizeof(float);

template <class T, class Operation>
ASSAY_DEVICE T reduce_block(T value, Operation operation, int turn) {
  T* warps = shared_memory<T>() + turn * kWarp;
  value = reduce_lanes<kWarp>(value, operation);
  if (thread_index() % kWarp == 0) warps[thread_index() / kWarp] = value;
  sync_block();
  value = warps[0];
  for (int warp = 1; warp < thread_count() / kWarp; ++warp) value = operation(value, warps[warp]);
  return value;
}

}  // namespace assay::cuda

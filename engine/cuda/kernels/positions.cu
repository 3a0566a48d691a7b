// Rotary positions, and the write to the KV cache that applies them.
#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {
namespace {

ASSAY_KERNEL(kMostRowThreads)
void turns_kernel(const PlannedRow* rows, DeviceRope rope, DeviceRows turns) {
  const PlannedRow& row = rows[block_index().x];
  const int half = turns.width / 2;
  float* turn = row_of<float>(turns, block_index().x);
  for (int i = thread_index(); i < half; i += thread_count()) {
    const float angle = static_cast<float>(row.position) * rope.frequencies[row.long_rope * half + i];
    turn[i] = cosf(angle) * rope.magnitude;
    turn[half + i] = sinf(angle) * rope.magnitude;
  }
}

// Rotates the heads in the first `width` elements. A thread takes a pack from each half of a head.
template <class T>
ASSAY_DEVICE void rotate_heads(const DeviceRows& turns, const T* from, T* to, int width) {
  const int half = turns.width / 2;
  const float* turn = row_of<float>(turns, block_index().x);
  for (int pair = thread_index() * kPack; pair < width / 2; pair += thread_count() * kPack) {
    const int column = pair / half * turns.width + pair % half;
    const Floats cosine = load(turn + pair % half);
    const Floats sine = load(turn + half + pair % half);
    Floats a = load(from + column);
    Floats b = load(from + column + half);
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i) {
      const float first = a.at[i];
      a.at[i] = first * cosine.at[i] - b.at[i] * sine.at[i];
      b.at[i] = b.at[i] * cosine.at[i] + first * sine.at[i];
    }
    store(a, to + column);
    store(b, to + column + half);
  }
}

template <class T>
ASSAY_KERNEL(kMostRowThreads)
void rotate_kernel(DeviceRows turns, DeviceRows heads) {
  T* row = row_of<T>(heads, block_index().x);
  rotate_heads(turns, row, row, heads.width);
}

template <class T>
ASSAY_KERNEL(kMostRowThreads)
void write_cache_kernel(const PlannedRow* rows, DeviceRows turns, DeviceRows keys_values, DeviceRows cache) {
  const T* from = row_of<T>(keys_values, block_index().x);
  T* to = row_of<T>(cache, rows[block_index().x].slot);
  const int rotated = turns.data != nullptr ? cache.width / 2 : 0;
  if (rotated > 0) rotate_heads(turns, from, to, rotated);
  for (int column = rotated + thread_index() * kPack; column < cache.width;
       column += thread_count() * kPack) {
    store(load(from + column), to + column);
  }
}

}  // namespace

void find_turns(const PlannedRow* rows, const DeviceRope& rope, const DeviceRows& turns,
                cudaStream_t stream) {
  launch("finding rotations", turns_kernel, block_per_row(turns.count, turns.width / 2, stream), rows, rope,
         turns);
}

void rotate(const DeviceRows& turns, const DeviceRows& heads, cudaStream_t stream) {
  if (turns.data == nullptr) return;
  const Launch how = block_per_row(heads.count, heads.width / 2 / kPack, stream);
  with_type(heads.element,
            [&](auto type) { launch("rotating queries", rotate_kernel<decltype(type)>, how, turns, heads); });
}

void write_cache(const PlannedRow* rows, const DeviceRows& turns, const DeviceRows& keys_values,
                 const DeviceRows& cache, cudaStream_t stream) {
  const Launch how = block_per_row(keys_values.count, cache.width / 2 / kPack, stream);
  with_type(cache.element, [&](auto type) {
    launch("writing the cache", write_cache_kernel<decltype(type)>, how, rows, turns, keys_values, cache);
  });
}

}  // namespace assay::cuda

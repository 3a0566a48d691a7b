// Rotary positions, and the write to the KV cache that applies them.
#include "engine/cuda/kernels/codes.cuh"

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

// Where only the start of a head turns, its halves need not be whole packs. A thread takes two elements.
template <class T>
ASSAY_DEVICE void rotate_starts(const float* turn, int half, int head_size, const T* from, T* to, int width) {
  for (int pair = thread_index(); pair < width / 2; pair += thread_count()) {
    const int i = pair % (head_size / 2);
    const bool turns = i < half;
    const int first = turns ? 2 * pair - i : 2 * pair;
    const int second = first + (turns ? half : 1);
    const float cosine = turns ? turn[i] : 1;
    const float sine = turns ? turn[half + i] : 0;
    const auto a = static_cast<float>(from[first]);
    const auto b = static_cast<float>(from[second]);
    to[first] = static_cast<T>(a * cosine - b * sine);
    to[second] = static_cast<T>(b * cosine + a * sine);
  }
}

// Rotates the heads in the first `width` elements. A thread takes a pack from each half of a head.
template <class T>
ASSAY_DEVICE void rotate_heads(const DeviceRows& turns, int head_size, const T* from, T* to, int width) {
  const int half = turns.width / 2;
  const float* turn = row_of<float>(turns, block_index().x);
  if (turns.width < head_size) return rotate_starts(turn, half, head_size, from, to, width);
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
void rotate_kernel(DeviceRows turns, DeviceRows heads, int head_size) {
  T* row = row_of<T>(heads, block_index().x);
  rotate_heads(turns, head_size, row, row, heads.width);
}

template <class T>
ASSAY_KERNEL(kMostRowThreads)
void write_cache_kernel(const PlannedRow* rows, DeviceRows turns, DeviceRows keys_values, int head_size,
                        DeviceRows cache) {
  const T* from = row_of<T>(keys_values, block_index().x);
  T* to = row_of<T>(cache, rows[block_index().x].slot);
  const int rotated = turns.data != nullptr ? cache.width / 2 : 0;
  if (rotated > 0) rotate_heads(turns, head_size, from, to, rotated);
  for (int column = rotated + thread_index() * kPack; column < cache.width;
       column += thread_count() * kPack) {
    store(load(from + column), to + column);
  }
}

// One pack of a head, rotated as above if there are turns.
template <class T>
ASSAY_DEVICE Floats load_turned(const float* turn, const T* head, int column, int half) {
  Floats own = load(head + column);
  if (turn == nullptr || column >= 2 * half) return own;
  if (half % kPack != 0) {
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i) {
      const int at = column + i;
      if (at >= 2 * half) continue;
      const float other =
          at < half ? -static_cast<float>(head[at + half]) : static_cast<float>(head[at - half]);
      own.at[i] = own.at[i] * turn[at % half] + other * turn[half + at % half];
    }
    return own;
  }
  const bool is_first = column < half;
  const Floats other = load(head + (is_first ? column + half : column - half));
  const Floats cosine = load(turn + column % half);
  const Floats sine = load(turn + half + column % half);
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i)
    own.at[i] = own.at[i] * cosine.at[i] + (is_first ? -other.at[i] : other.at[i]) * sine.at[i];
  return own;
}

// A warp for each head's key or value, which is at most a pack for each lane.
template <class T>
ASSAY_KERNEL(kMostRowThreads)
void code_cache_kernel(const PlannedRow* rows, DeviceRows turns, DeviceRows keys_values, int head_size,
                       DeviceCache cache) {
  const int row = block_index().x;
  const int heads = keys_values.width / head_size;
  const int column = thread_index() % kWarp * kPack;
  float* to = row_of<float>(cache.rows, rows[row].slot);
  for (int head = thread_index() / kWarp; head < heads; head += thread_count() / kWarp) {
    const float* turn = turns.data != nullptr && head < heads / 2 ? row_of<float>(turns, row) : nullptr;
    const T* from = row_of<T>(keys_values, row) + head * head_size;
    const Floats x = column < head_size ? load_turned(turn, from, column, turns.width / 2) : Floats{};
    const float scale = scale_for(cache.code, reduce_lanes<kWarp>(largest_size(x), Largest()));
    if (column < head_size)
      reinterpret_cast<Codes*>(to)[(head * head_size + column) / kPack] = encode(cache.code, x, scale);
    if (column == 0) to[keys_values.width / sizeof(float) + head] = scale;
  }
}

}  // namespace

void find_turns(const PlannedRow* rows, const DeviceRope& rope, const DeviceRows& turns,
                cudaStream_t stream) {
  launch("finding rotations", turns_kernel, block_per_row(turns.count, turns.width / 2, stream), rows, rope,
         turns);
}

void rotate(const DeviceRows& turns, const DeviceRows& heads, int head_size, cudaStream_t stream) {
  if (turns.data == nullptr) return;
  const Launch how = block_per_row(heads.count, heads.width / 2 / kPack, stream);
  with_type(heads.element, [&](auto type) {
    launch("rotating queries", rotate_kernel<decltype(type)>, how, turns, heads, head_size);
  });
}

void write_cache(const PlannedRow* rows, const DeviceRows& turns, const DeviceRows& keys_values,
                 int head_size, const DeviceCache& cache, cudaStream_t stream) {
  const int pieces = cache.is_coded ? keys_values.width / head_size * kWarp : keys_values.width / 2 / kPack;
  const Launch how = block_per_row(keys_values.count, pieces, stream);
  with_type(keys_values.element, [&](auto type) {
    using T = decltype(type);
    if (cache.is_coded)
      return launch("writing the cache", code_cache_kernel<T>, how, rows, turns, keys_values, head_size,
                    cache);
    launch("writing the cache", write_cache_kernel<T>, how, rows, turns, keys_values, head_size, cache.rows);
  });
}

}  // namespace assay::cuda

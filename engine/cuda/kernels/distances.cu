// Attention with a `DistanceSource`. Each score needs vectors of its own, so it is no product of tiles: a
// warp takes one query, and its lanes take a key each, and then a share of the output's dimensions.
#include "engine/cuda/kernels/running_softmax.cuh"

namespace assay::cuda {
namespace {

constexpr int kMostPerLane = static_cast<int>(kHeadSizes.back()) / kWarp;

template <class T>
ASSAY_DEVICE float product_of(const T* query, const T* key, const T* bucket_query, const T* bucket_key,
                              int size) {
  float sum = 0;
  for (int column = 0; column < size; column += kPack) {
    const Floats q = load(query + column);
    const Floats k = load(key + column);
    const Floats bucket_q = load(bucket_query + column);
    const Floats bucket_k = load(bucket_key + column);
    ASSAY_UNROLL
    for (int i = 0; i < kPack; ++i)
      sum = fmaf(q.at[i], k.at[i] + bucket_k.at[i], fmaf(bucket_q.at[i], k.at[i], sum));
  }
  return sum;
}

template <class T>
ASSAY_KERNEL(kWarp)
void distance_kernel(AttentionProblem problem, DeviceDistances distances) {
  const AttentionShape& shape = problem.shape;
  const int size = static_cast<int>(shape.head_size);
  const int lane = thread_index();
  const PlannedRow row = problem.rows[block_index().x];
  const int head = block_index().y * size;
  const int kv_head = static_cast<int>((block_index().y + shape.skipped) / shape.group) * size;
  const auto key_at = [&](int position) {
    return row_of<T>(problem.cache.rows, row.slot - row.position + position) + kv_head;
  };

  Mass mass;
  float outputs[kMostPerLane] = {};
  for (int first = 0; first <= row.last_key; first += kWarp) {
    float score = -kInfinity;
    if (const int position = first + lane; position <= row.last_key) {
      const int bucket = distances.buckets[row.position - position];
      score = product_of(row_of<T>(problem.queries, block_index().x) + head, key_at(position),
                         row_of<T>(distances.queries, bucket) + head,
                         row_of<T>(distances.keys, bucket) + head, size) *
              (problem.rule.scale * kLog2e);
    }
    const float largest = reduce_lanes<kWarp>(score, Largest());
    const float own_weight = exp2f(score - largest);
    float sums[kMostPerLane] = {};
    for (int key = 0; key < kWarp && first + key <= row.last_key; ++key) {
      const float weight = from_lane(own_weight, key);
      const T* value = key_at(first + key) + shape.kv_heads * size + lane;
      ASSAY_UNROLL
      for (int i = 0; i < kMostPerLane; ++i) {
        if (i * kWarp < size) sums[i] = fmaf(weight, static_cast<float>(value[i * kWarp]), sums[i]);
      }
    }
    const Blend blend = fold(mass, {largest, reduce_lanes<kWarp>(own_weight, Sum())});
    ASSAY_UNROLL
    for (int i = 0; i < kMostPerLane; ++i) outputs[i] = blend(outputs[i], sums[i]);
  }

  T* out = row_of<T>(problem.out, block_index().x) + head + lane;
  ASSAY_UNROLL
  for (int i = 0; i < kMostPerLane; ++i) {
    if (i * kWarp < size) out[i * kWarp] = static_cast<T>(outputs[i] / mass.sum);
  }
}

}  // namespace

void attend_by_distance(const AttentionProblem& problem, const DeviceDistances& distances,
                        cudaStream_t stream) {
  const Launch how{dim3(problem.queries.count, problem.shape.heads), kWarp, 0, stream};
  with_type(problem.out.element, [&](auto type) {
    launch("attending by distance", distance_kernel<decltype(type)>, how, problem, distances);
  });
}

}  // namespace assay::cuda

#include "engine/cpu/distances.h"

namespace assay::cpu {
namespace {

Rows columns_of(const Rows& rows, size_t first, size_t count) {
  return {rows.data + first, rows.count, count, rows.stride};
}

// The problem of one query head.
AttentionProblem one_head_of(AttentionProblem problem, size_t head) {
  const size_t size = problem.shape.head_size;
  const size_t kv_head = (head + problem.shape.skipped) / problem.shape.group;
  problem.shape = {1, 1, size};
  problem.queries = columns_of(problem.queries, head * size, size);
  problem.cache.keys = problem.cache.key(kv_head, 0);
  problem.cache.values = problem.cache.value(kv_head, 0);
  return problem;
}

}  // namespace

PackedDistances pack(const DistanceSource& source, const AttentionShape& shape, size_t panel_width,
                     Arena& arena, ThreadPool& pool) {
  const auto by_head = [&](const std::vector<float>& vectors) {
    const TensorView dimensions = view_of(vectors, shape.query_width()).transposed();
    std::vector<PackedMatrix> matrices(shape.heads);
    for (size_t head = 0; head < shape.heads; ++head) {
      const TensorView own = dimensions.slice_rows(head * shape.head_size, shape.head_size).transposed();
      matrices[head] = pack(MatrixSource{{own}}, panel_width, arena, pool);
    }
    return matrices;
  };
  return {source.buckets, by_head(source.queries), by_head(source.keys)};
}

// A thread takes a whole head, so that the terms are still in its cache when they are looked up.
void attend_by_distance(const AttentionProblem& problem, const PackedDistances& distances,
                        const Kernels& kernels, const Rows& out, ThreadPool& pool) {
  const size_t size = problem.shape.head_size;
  const size_t buckets = distances.keys.front().outputs;
  const size_t slots = problem.key_slots.size();
  pool.for_each(problem.shape.heads, [&](size_t head, size_t /*worker*/) {
    thread_local std::vector<float> scratch;
    scratch.resize((problem.rows.size() + slots) * stride_of(buckets));
    const Rows room{scratch.data(), problem.rows.size() + slots, buckets, stride_of(buckets)};
    const DistanceTerms terms{&distances.buckets[distances.buckets.size() / 2],
                              room.slice(0, problem.rows.size()), room.slice(problem.rows.size(), slots)};
    AttentionProblem own = one_head_of(problem, head);
    own.distances = &terms;

    ThreadPool alone(1);
    kernels.multiply(own.queries, distances.keys[head], terms.of_queries, alone);
    kernels.multiply({own.cache.keys, slots, size, size}, distances.queries[head], terms.of_keys, alone);
    kernels.attend(own, columns_of(out, head * size, size), alone);
  });
}

}  // namespace assay::cpu

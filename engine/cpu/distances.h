// Attention with a `DistanceSource`. What each bucket adds to each query and to each key is found first, as
// two matrix products, and attention then only looks those terms up.
#pragma once

#include <vector>

#include "engine/backend/backend.h"
#include "engine/cpu/kernels.h"

namespace assay::cpu {

struct PackedDistances {
  std::vector<int32_t> buckets;
  std::vector<PackedMatrix> queries;  // for each head, [bucket][dimension]
  std::vector<PackedMatrix> keys;     // likewise
};

PackedDistances pack(const DistanceSource& source, const AttentionShape& shape, size_t panel_width,
                     Arena& arena, ThreadPool& pool);

void attend_by_distance(const AttentionProblem& problem, const PackedDistances& distances,
                        const Kernels& kernels, const Rows& out, ThreadPool& pool);

}  // namespace assay::cpu

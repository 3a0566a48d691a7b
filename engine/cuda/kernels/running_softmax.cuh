// A softmax-weighted sum that is built up tile by tile, in a way that can be split over keys and keep its
// bits.
//
// Each chunk of keys is summed afresh, and the chunks are folded together from left to right. One block may
// do both, or each chunk may have its own and `fold` be applied afterwards: the arithmetic is the same. A
// hidden key or an empty chunk changes no bit, since it multiplies by exactly 1 and adds exactly 0.
#pragma once

#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {

constexpr float kLog2e = 1.44269504F;

// Of some scores, in base 2: the largest, and the sum of 2^(score - largest).
struct Mass {
  float largest = -kInfinity;
  float sum = 0;
};

// What to subtract from scores. While there are none it must not be -inf, which less itself is NaN.
ASSAY_DEVICE float base_of(float largest) { return largest == -kInfinity ? 0 : largest; }

struct Blend {
  float keep;
  float add;

  ASSAY_DEVICE float operator()(float total, float part) const { return fmaf(part, add, total * keep); }
};

// Takes `part` into `total`, and returns how to do likewise with their weighted sums.
ASSAY_DEVICE Blend fold(Mass& total, const Mass& part) {
  const float largest = fmaxf(total.largest, part.largest);
  const Blend blend{exp2f(total.largest - base_of(largest)), exp2f(part.largest - base_of(largest))};
  total = {largest, blend(total.sum, part.sum)};
  return blend;
}

// A lane's share of the state of two queries, laid out as in tile_products.cuh. Four lanes share each query.
template <int kOutputs>
struct RunningSoftmax {
  Mass chunk_mass[2];  // its sum covers this lane's keys only
  float chunk[kOutputs / 8][4] = {};
  Mass total_mass[2];
  float total[kOutputs / 8][4] = {};

  // Turns one query's scores into weights, and scales what the chunk holds so far to match them.
  template <int kTiles>
  ASSAY_DEVICE void weigh(float (&scores)[kTiles][4], int query) {
    Mass& mass = chunk_mass[query];
    float largest = mass.largest;
    ASSAY_UNROLL
    for (const auto& tile : scores) largest = fmaxf(largest, fmaxf(tile[2 * query], tile[2 * query + 1]));
    largest = reduce_lanes<4>(largest, Largest());

    const float base = base_of(largest);
    const float shrink = exp2f(mass.largest - base);
    mass = {largest, mass.sum * shrink};
    ASSAY_UNROLL
    for (int i = 2 * query; i < 2 * query + 2; ++i) {
      ASSAY_UNROLL
      for (auto& tile : chunk) tile[i] *= shrink;
      ASSAY_UNROLL
      for (auto& tile : scores) {
        tile[i] = exp2f(tile[i] - base);
        mass.sum += tile[i];
      }
    }
  }

  // The whole warp must call this, whether or not a lane's query is `due`.
  ASSAY_DEVICE void end_chunk(int query, bool due) {
    const Mass part{chunk_mass[query].largest, reduce_lanes<4>(chunk_mass[query].sum, Sum())};
    if (!due) return;
    const Blend blend = fold(total_mass[query], part);
    chunk_mass[query] = {};
    ASSAY_UNROLL
    for (int n = 0; n < kOutputs / 8; ++n) {
      ASSAY_UNROLL
      for (int i = 2 * query; i < 2 * query + 2; ++i) {
        total[n][i] = blend(total[n][i], chunk[n][i]);
        chunk[n][i] = 0;
      }
    }
  }
};

}  // namespace assay::cuda

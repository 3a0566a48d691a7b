// Attention's two products for one warp: 16 queries against a tile of keys in shared memory. Results lie in
// the lanes as the tensor cores leave them: of each 8 columns, a lane holds two in row lane / 4, then two in
// the row 8 below.
#pragma once

#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {

constexpr int kQueriesPerWarp = 16;

// Rows of shared memory are an odd number of 16-byte pieces apart, so that eight of them fall in different
// banks.
template <class T, int kWidth>
using SharedRow = T[kWidth + 16 / sizeof(T)];

template <class T>
ASSAY_DEVICE uint32_t pack_pair(float first, float second) {
  uint32_t bits;
  if constexpr (std::is_same_v<T, __half>) {
    const __half2_raw pair = __floats2half2_rn(first, second);
    memcpy(&bits, &pair, sizeof bits);
  } else {
    const __nv_bfloat162_raw pair = __floats2bfloat162_rn(first, second);
    memcpy(&bits, &pair, sizeof bits);
  }
  return bits;
}

// scores += queries × keysᵀ
template <class T, int kSize, int kKeys>
ASSAY_DEVICE void add_scores(float (&scores)[kKeys / 8][4], const SharedRow<T, kSize>* queries,
                             const SharedRow<T, kSize>* keys) {
  const int lane = thread_index() % kWarp;
  if constexpr (std::is_same_v<T, float>) {
    // Tensor cores would round the inputs to tf32.
    for (int d = 0; d < kSize; ++d) {
      ASSAY_UNROLL
      for (int n = 0; n < kKeys / 8; ++n) {
        ASSAY_UNROLL
        for (int i = 0; i < 4; ++i) {
          scores[n][i] =
              fmaf(queries[lane / 4 + i / 2 * 8][d], keys[n * 8 + lane % 4 * 2 + i % 2][d], scores[n][i]);
        }
      }
    }
  } else {
    ASSAY_UNROLL
    for (int d = 0; d < kSize; d += 16) {
      uint32_t a[4];
      load_matrices(a, &queries[lane % 16][d + lane / 16 * 8]);
      ASSAY_UNROLL
      for (int n = 0; n < kKeys / 8; n += 2) {
        uint32_t b[4];
        load_matrices(b, &keys[n * 8 + lane / 16 * 8 + lane % 8][d + lane / 8 % 2 * 8]);
        multiply_add<T>(scores[n], a, b[0], b[1]);
        multiply_add<T>(scores[n + 1], a, b[2], b[3]);
      }
    }
  }
}

// outputs += weights × values
template <class T, int kOutputs, int kKeys>
ASSAY_DEVICE void add_values(float (&outputs)[kOutputs / 8][4], const float (&weights)[kKeys / 8][4],
                             const SharedRow<T, kOutputs>* values) {
  const int lane = thread_index() % kWarp;
  if constexpr (std::is_same_v<T, float>) {
    ASSAY_UNROLL
    for (int key = 0; key < kKeys; ++key) {
      const int holder = lane / 4 * 4 + key % 8 / 2;
      const float weight[2] = {from_lane(weights[key / 8][key % 2], holder),
                               from_lane(weights[key / 8][2 + key % 2], holder)};
      ASSAY_UNROLL
      for (int n = 0; n < kOutputs / 8; ++n) {
        ASSAY_UNROLL
        for (int i = 0; i < 4; ++i) {
          outputs[n][i] = fmaf(weight[i / 2], values[key][n * 8 + lane % 4 * 2 + i % 2], outputs[n][i]);
        }
      }
    }
  } else {
    ASSAY_UNROLL
    for (int k = 0; k < kKeys / 8; k += 2) {
      // Two tiles of one product's result are laid out just as the next product wants its left side.
      const uint32_t a[4] = {pack_pair<T>(weights[k][0], weights[k][1]),
                             pack_pair<T>(weights[k][2], weights[k][3]),
                             pack_pair<T>(weights[k + 1][0], weights[k + 1][1]),
                             pack_pair<T>(weights[k + 1][2], weights[k + 1][3])};
      ASSAY_UNROLL
      for (int n = 0; n < kOutputs / 8; n += 2) {
        uint32_t b[4];
        load_matrices_transposed(b, &values[k * 8 + lane % 16][n * 8 + lane / 16 * 8]);
        multiply_add<T>(outputs[n], a, b[0], b[1]);
        multiply_add<T>(outputs[n + 1], a, b[2], b[3]);
      }
    }
  }
}

}  // namespace assay::cuda

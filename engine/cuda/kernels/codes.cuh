// Numbers into 8-bit codes and back, as backend/quantized.h defines them.
#pragma once

#include <cfloat>

#include "engine/cuda/kernels/common.cuh"

namespace assay::cuda {

// A NaN counts as infinite, since fmaxf would pass it over.
ASSAY_DEVICE float largest_size(const Floats& values) {
  float largest = 0;
  ASSAY_UNROLL
  for (const float value : values.at)
    largest = fabsf(value) <= FLT_MAX ? fmaxf(largest, fabsf(value)) : kInfinity;
  return largest;
}

// No code can stand for what is not finite, so the scale does.
ASSAY_DEVICE float scale_for(Code code, float largest, float static_scale = 0) {
  if (largest > FLT_MAX) return NAN;
  return static_scale > 0 ? static_scale : largest / largest_of(code);
}

struct alignas(kPack) Codes {
  uint8_t at[kPack];
};

ASSAY_DEVICE Codes encode(Code code, const Floats& values, float scale) {
  const float inverse = scale >= FLT_MIN ? 1 / scale : 0;
  const float limit = largest_of(code);
  Codes codes;
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) {
    const float value = fminf(fmaxf(values.at[i] * inverse, -limit), limit);
    codes.at[i] = code == Code::int8 ? static_cast<uint8_t>(static_cast<int>(rintf(value)))
                                     : __nv_cvt_float_to_fp8(value, __NV_SATFINITE, __NV_E4M3);
  }
  return codes;
}

ASSAY_DEVICE Floats decode(Code code, const Codes& codes, float scale) {
  Floats values;
  ASSAY_UNROLL
  for (int i = 0; i < kPack; ++i) {
    // E4M3's bits are put where a float has them, and the factor mends the exponent's bias.
    const uint32_t bits = (codes.at[i] & 0x80U) << 24 | (codes.at[i] & 0x7FU) << 20;
    float shrunk = 0;
    memcpy(&shrunk, &bits, sizeof bits);
    values.at[i] =
        (code == Code::int8 ? static_cast<float>(static_cast<int8_t>(codes.at[i])) : shrunk * 0x1p120F) *
        scale;
  }
  return values;
}

}  // namespace assay::cuda

// What all the kernels share. Like them, it is compiled once per instruction set, which is what its guard
// allows.
#if defined(ASSAY_CPU_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_VECTORS_INL_H
#undef ASSAY_CPU_VECTORS_INL_H
#else
#define ASSAY_CPU_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <limits>

// A tile's accumulators live in registers only if the loops over them are written out.
#define ASSAY_UNROLLED _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<uint32_t> kWords;
constexpr hn::ScalableTag<int32_t> kIntegers;
using Vector = hn::Vec<decltype(kFloats)>;
using Integers = hn::Vec<decltype(kIntegers)>;

constexpr size_t kLanes = hn::MaxLanes(kFloats);
constexpr size_t kRegisters = kLanes == 16 || HWY_ARCH_ARM_A64 ? 32 : 16;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

HWY_INLINE Vector splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Vector load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Vector vector, float* to) { hn::StoreU(vector, kFloats, to); }
HWY_INLINE float sum_of_lanes(Vector vector) { return hn::GetLane(hn::SumOfLanes(kFloats, vector)); }

// The vector at `offset`, with `filler` in any lanes beyond the row's width.
HWY_INLINE Vector load_within(const float* row, size_t offset, size_t width, Vector filler) {
  const Vector vector = load(row + offset);
  return offset + kLanes <= width ? vector
                                  : hn::IfThenElse(hn::FirstN(kFloats, width - offset), vector, filler);
}

// e^x for x <= 0, within two units in the last place, at half the cost of a general exp. Below -64 it gives
// exactly 0: that is nothing beside a softmax's largest term of 1, it keeps slow subnormals out of the
// products that follow, and it makes a masked key add nothing at all.
//
// Each step waits for the last, so several vectors are taken together, step by step.
template <size_t kCount>
HWY_INLINE void exp_of_negative(Vector (&x)[kCount]) {
  // Adding 1.5 × 2^23 rounds to a whole number n, and leaves n plus a float's exponent bias in the low bits.
  const Vector rounder = splat(0x1.8p23F + 127);
  Vector power_of_two[kCount];
  Vector series[kCount];
  ASSAY_UNROLLED
  for (size_t i = 0; i < kCount; ++i) {
    const Vector biased = hn::MulAdd(x[i], splat(1.44269504F), rounder);
    const Vector n = hn::Sub(biased, rounder);
    const auto is_tiny = hn::Lt(x[i], splat(-64));
    power_of_two[i] =
        hn::IfThenZeroElse(is_tiny, hn::BitCast(kFloats, hn::ShiftLeft<23>(hn::BitCast(kWords, biased))));
    // r = x - n ln 2, with ln 2 in two parts so that the first product is exact.
    x[i] = hn::IfThenZeroElse(
        is_tiny, hn::NegMulAdd(n, splat(1.42860677e-6F), hn::NegMulAdd(n, splat(0.693145752F), x[i])));
    series[i] = splat(1.0F / 5040);
  }
  // Taylor's series, whose eighth term is below a float's precision for |r| <= ln 2 / 2.
  ASSAY_UNROLLED
  for (const float coefficient : {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 1.0F / 2, 1.0F, 1.0F}) {
    ASSAY_UNROLLED
    for (size_t i = 0; i < kCount; ++i) series[i] = hn::MulAdd(series[i], x[i], splat(coefficient));
  }
  ASSAY_UNROLLED
  for (size_t i = 0; i < kCount; ++i) x[i] = hn::Mul(series[i], power_of_two[i]);
}

HWY_INLINE Vector exp_of_negative(Vector x) {
  Vector alone[] = {x};
  exp_of_negative(alone);
  return alone[0];
}

// cap × tanh(x / cap)
HWY_INLINE Vector soft_cap(Vector x, float cap) {
  const Vector small = exp_of_negative(hn::Mul(hn::Abs(x), splat(-2 / cap)));
  return hn::CopySign(hn::Div(hn::NegMulAdd(small, splat(cap), splat(cap)), hn::Add(splat(1), small)), x);
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

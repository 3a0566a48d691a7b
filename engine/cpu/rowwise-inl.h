// Kernels over one padded row. The order of their sums is set by the width alone.
#if defined(ASSAY_CPU_ROWWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_ROWWISE_INL_H
#undef ASSAY_CPU_ROWWISE_INL_H
#else
#define ASSAY_CPU_ROWWISE_INL_H
#endif

#include <algorithm>
#include <cmath>

#include "engine/cpu/kernels.h"
#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

inline void add(const float* update, float* row, size_t width) {
  for (size_t i = 0; i < width; i += kLanes) store(hn::Add(load(row + i), load(update + i)), row + i);
}

inline void normalize(const float* row, const NormWeights& norm, float* out, size_t width) {
  Vector mean = hn::Zero(kFloats);
  if (norm.kind == NormKind::layer) {
    Vector sum = hn::Zero(kFloats);
    for (size_t i = 0; i < width; i += kLanes)
      sum = hn::Add(sum, load_within(row, i, width, hn::Zero(kFloats)));
    mean = splat(sum_of_lanes(sum) / static_cast<float>(width));
  }
  Vector squares = hn::Zero(kFloats);
  for (size_t i = 0; i < width; i += kLanes) {
    const Vector centred = hn::Sub(load_within(row, i, width, mean), mean);
    squares = hn::MulAdd(centred, centred, squares);
  }
  const Vector shrink =
      splat(1 / std::sqrt(sum_of_lanes(squares) / static_cast<float>(width) + norm.epsilon));
  for (size_t i = 0; i < width; i += kLanes) {
    const Vector unit = hn::Mul(hn::Sub(load(row + i), mean), shrink);
    store(hn::MulAdd(unit, load(&norm.scale[i]), load(&norm.bias[i])), out + i);
  }
}

// x × sigmoid(z), in the form that cannot overflow.
HWY_INLINE Vector times_sigmoid(Vector x, Vector z) {
  const Vector small = exp_of_negative(hn::Neg(hn::Abs(z)));
  const Vector numerator = hn::IfThenElse(hn::Lt(z, hn::Zero(kFloats)), hn::Mul(x, small), x);
  return hn::Div(numerator, hn::Add(splat(1), small));
}

// (1 + tanh(u)) / 2 is sigmoid(2u), which makes GELU's tanh form a SiLU with another argument.
HWY_INLINE Vector gelu_tanh(Vector x) {
  constexpr float kLinear = 1.59576912F;  // 2 sqrt(2 / pi)
  constexpr float kCubic = kLinear * 0.044715F;
  return times_sigmoid(x, hn::Mul(x, hn::MulAdd(hn::Mul(x, x), splat(kCubic), splat(kLinear))));
}

// x × Φ(x). The normal tail is Abramowitz and Stegun's 26.2.17, which is within 7.5e-8 of it.
HWY_INLINE Vector gelu_erf(Vector x) {
  const Vector t = hn::Div(splat(1), hn::MulAdd(hn::Abs(x), splat(0.2316419F), splat(1)));
  Vector series = splat(1.330274429F);
  ASSAY_UNROLLED
  for (const float coefficient : {-1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F, 0.0F})
    series = hn::MulAdd(series, t, splat(coefficient));
  constexpr float kPeak = 0.39894228F;  // 1 / sqrt(2 pi)
  const Vector density = hn::Mul(exp_of_negative(hn::Mul(hn::Mul(x, x), splat(-0.5F))), splat(kPeak));
  const Vector tail = hn::Mul(density, series);
  return hn::Mul(x, hn::IfThenElse(hn::Lt(x, hn::Zero(kFloats)), tail, hn::Sub(splat(1), tail)));
}

inline void activate(Activation activation, const float* gate, const float* up, float* out, size_t width) {
  for (size_t i = 0; i < width; i += kLanes) {
    const Vector x = load(gate + i);
    const Vector y = activation == Activation::silu        ? times_sigmoid(x, x)
                     : activation == Activation::gelu_tanh ? gelu_tanh(x)
                                                           : gelu_erf(x);
    store(up == nullptr ? y : hn::Mul(y, load(up + i)), out + i);
  }
}

inline void rotate(std::span<const float> turn, float* head) {
  const size_t half = turn.size() / 2;
  size_t i = 0;
  for (; i + kLanes <= half; i += kLanes) {
    const Vector cosine = load(&turn[i]);
    const Vector sine = load(&turn[half + i]);
    const Vector a = load(head + i);
    const Vector b = load(head + half + i);
    store(hn::Sub(hn::Mul(a, cosine), hn::Mul(b, sine)), head + i);
    store(hn::Add(hn::Mul(b, cosine), hn::Mul(a, sine)), head + half + i);
  }
  // What follows a head is the next head, not padding.
  for (; i < half; ++i) {
    const float a = head[i];
    const float b = head[half + i];
    head[i] = a * turn[i] - b * turn[half + i];
    head[half + i] = b * turn[i] + a * turn[half + i];
  }
}

inline void cap_row(float cap, float* row, size_t width) {
  for (size_t i = 0; i < width; i += kLanes) store(soft_cap(load(row + i), cap), row + i);
}

inline Softmax softmax(const float* logits, size_t width) {
  const Vector impossible = splat(-kInfinity);
  Vector largest = impossible;
  for (size_t i = 0; i < width; i += kLanes)
    largest = hn::Max(largest, load_within(logits, i, width, impossible));
  largest = hn::MaxOfLanes(kFloats, largest);

  // Summed in stretches, or the lane that holds the largest term would round thousands of small ones away.
  constexpr size_t kStretch = 64 * kLanes;
  double total = 0;
  size_t likeliest = width;
  for (size_t start = 0; start < width; start += kStretch) {
    Vector sum = hn::Zero(kFloats);
    for (size_t i = start; i < std::min(width, start + kStretch); i += kLanes) {
      const Vector logit = load_within(logits, i, width, impossible);
      sum = hn::Add(sum, exp_of_negative(hn::Sub(logit, largest)));
      const intptr_t lane = hn::FindFirstTrue(kFloats, hn::Eq(logit, largest));
      if (lane >= 0) likeliest = std::min(likeliest, i + static_cast<size_t>(lane));
    }
    total += sum_of_lanes(sum);
  }
  return {hn::GetLane(largest), static_cast<float>(std::log(total)), static_cast<Token>(likeliest)};
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

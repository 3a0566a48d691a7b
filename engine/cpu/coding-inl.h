// Rows into fewer bits and back. Every step is exact or rounds once, so all instruction sets agree.
#if defined(ASSAY_CPU_CODING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_CODING_INL_H
#undef ASSAY_CPU_CODING_INL_H
#else
#define ASSAY_CPU_CODING_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "engine/cpu/kernels.h"
#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

constexpr hn::Rebind<int8_t, decltype(kFloats)> kBytes;

// To the nearest float with `bits` after its point, and steps no finer than at `least_normal`. Adding a power
// of two that is large enough has the processor do the rounding.
HWY_INLINE Vector round_to_float(Vector x, int bits, float least_normal) {
  const Vector size = hn::Abs(x);
  const Vector power = hn::And(hn::Min(hn::Max(size, splat(least_normal)), splat(0x1p20F)), splat(kInfinity));
  const Vector rounder = hn::Mul(power, splat(static_cast<float>(1 << (23 - bits))));
  return hn::CopySign(hn::Sub(hn::Add(size, rounder), rounder), x);
}

HWY_INLINE Vector round_to_f16(Vector x) {
  const Vector rounded = round_to_float(x, 10, 0x1p-14F);
  return hn::IfThenElse(hn::Gt(hn::Abs(rounded), splat(65504)), hn::CopySign(splat(kInfinity), x), rounded);
}

HWY_INLINE Vector round_to_bf16(Vector x) {
  const auto bits = hn::BitCast(kWords, x);
  const auto half = hn::Add(hn::Set(kWords, 0x7FFF), hn::And(hn::ShiftRight<16>(bits), hn::Set(kWords, 1)));
  const Vector rounded = hn::BitCast(kFloats, hn::And(hn::Add(bits, half), hn::Set(kWords, 0xFFFF0000)));
  return hn::IfThenElse(hn::Eq(x, x), rounded, x);
}

inline void round_row(Element element, float* row, size_t width) {
  for (size_t i = 0; i < width; i += kLanes)
    store(element == Element::bf16 ? round_to_bf16(load(row + i)) : round_to_f16(load(row + i)), row + i);
}

// Swaps each lane with the one whose index differs in that bit.
template <size_t kDistance>
HWY_INLINE Vector swap_lanes(Vector x) {
  if constexpr (kDistance == 1) return hn::Reverse2(kFloats, x);
  if constexpr (kDistance == 2) return hn::Reverse4(kFloats, hn::Reverse2(kFloats, x));
  const Integers partners = hn::Xor(hn::Iota(kIntegers, 0), hn::Set(kIntegers, kDistance));
  return hn::TableLookupLanes(x, hn::IndicesFromVec(kFloats, partners));
}

template <size_t kDistance, size_t kVectors>
HWY_INLINE void butterflies(Vector (&run)[kVectors]) {
  if constexpr (kDistance < kLanes) {
    const Integers lanes = hn::Iota(kIntegers, 0);
    const Integers distance = hn::Set(kIntegers, kDistance);
    const Vector signs =
        hn::IfThenElse(hn::RebindMask(kFloats, hn::TestBit(lanes, distance)), splat(-1), splat(1));
    ASSAY_UNROLLED
    for (Vector& vector : run) vector = hn::MulAdd(vector, signs, swap_lanes<kDistance>(vector));
  } else {
    ASSAY_UNROLLED
    for (size_t low = 0; low < kVectors; ++low) {
      if ((low & kDistance / kLanes) != 0) continue;
      const size_t high = low | kDistance / kLanes;
      const Vector difference = hn::Sub(run[low], run[high]);
      run[low] = hn::Add(run[low], run[high]);
      run[high] = difference;
    }
  }
  if constexpr (2 * kDistance < kRotationRun) butterflies<2 * kDistance>(run);
}

inline void rotate_run(const float* from, float* to) {
  Vector run[kRotationRun / kLanes];
  ASSAY_UNROLLED
  for (size_t i = 0; i < std::size(run); ++i) run[i] = load(from + i * kLanes);
  butterflies<1>(run);
  ASSAY_UNROLLED
  for (size_t i = 0; i < std::size(run); ++i) store(hn::Mul(run[i], splat(0.125F)), to + i * kLanes);
}

inline void stage_row(const Staging& staging, std::span<const float> row, std::span<float> staged) {
  const bool is_only_rotated = staging.rotated && staging.factors.empty() && row.size() == staged.size();
  if (!is_only_rotated) {
    std::fill_n(staged.begin(), staging.lead, 0.0F);
    std::fill(std::copy(row.begin(), row.end(), staged.data() + staging.lead), staged.data() + staged.size(),
              0.0F);
    for (size_t i = 0; i < staging.factors.size(); i += kLanes)
      store(hn::Mul(load(&staged[i]), load(&staging.factors[i])), &staged[i]);
    row = staged;
  }
  if (!staging.rotated) return;
  for (size_t i = 0; i < staged.size(); i += kRotationRun) rotate_run(&row[i], &staged[i]);
}

// Codes one row in 8 bits.
class Coder {
 public:
  Coder(Code code, const float* row, size_t width, float static_scale) : code_(code) {
    // As integers, sizes keep their order, and infinity and NaN are the largest of all.
    Integers sizes = hn::Zero(kIntegers);
    for (size_t i = 0; i < width; i += kLanes)
      sizes = hn::Max(sizes, hn::BitCast(kIntegers, hn::Abs(load_within(row, i, width, hn::Zero(kFloats)))));
    const float largest = hn::GetLane(hn::BitCast(kFloats, hn::MaxOfLanes(kIntegers, sizes)));
    scale_ = static_scale > 0 ? static_scale : largest / largest_of(code);
    inverse_ = std::isnormal(scale_) ? 1 / scale_ : 0;
    // No code stands for NaN or infinity, so the scale carries them on.
    if (!std::isfinite(largest)) scale_ = NAN;
  }

  float scale() const { return scale_; }

  // What the codes stand for, before the scale.
  HWY_INLINE Vector levels(Vector x) const {
    return code_ == Code::int8 ? hn::Round(steps(x)) : round_to_float(steps(x), 3, 0x1p-6F);
  }

  // Each byte with its sign extended.
  HWY_INLINE Integers codes(Vector x) const {
    if (code_ == Code::int8) {
      // Adding 1.5 × 2^23 rounds to a whole number, and leaves it in the low bits.
      const Vector rounder = splat(0x1.8p23F);
      return hn::Sub(hn::BitCast(kIntegers, hn::Add(steps(x), rounder)), hn::BitCast(kIntegers, rounder));
    }
    const Integers bits = hn::BitCast(kIntegers, hn::Mul(levels(x), splat(0x1p-120F)));
    return hn::Or(hn::ShiftRight<20>(bits), hn::ShiftLeft<7>(hn::ShiftRight<31>(bits)));
  }

 private:
  HWY_INLINE Vector steps(Vector x) const {
    const Vector limit = splat(largest_of(code_));
    return hn::Min(hn::Max(hn::Mul(x, splat(inverse_)), hn::Neg(limit)), limit);
  }

  Code code_;
  float scale_;
  float inverse_;
};

// Each run may write into the next, and the last into the row's padding.
inline void code_inputs(const InputCoding& coding, const float* row, size_t width, float* out) {
  for (size_t first = 0, count = 0; first < width; first += count) {
    count =
        coding.run == 0 ? width : std::min(width - first, coding.run - (coding.lead + first) % coding.run);
    const Coder coder(coding.code, row + first, count, coding.static_scale);
    for (size_t i = first; i < first + count; i += kLanes)
      store(hn::Mul(coder.levels(load(row + i)), splat(coder.scale())), out + i);
  }
}

// From a code in the top byte of each lane.
HWY_INLINE Vector level_of_fp8(Integers top) {
  const Integers bits = hn::And(hn::ShiftRight<4>(top), hn::Set(kIntegers, static_cast<int32_t>(0x87F00000)));
  return hn::Mul(hn::BitCast(kFloats, bits), splat(0x1p120F));
}

inline float encode_row(Code code, const float* row, size_t width, uint8_t* codes) {
  const Coder coder(code, row, width, 0);
  for (size_t i = 0; i < width; i += kLanes) {
    int8_t bytes[kLanes];
    hn::StoreU(hn::DemoteTo(kBytes, coder.codes(load(row + i))), kBytes, bytes);
    if (i + kLanes <= width) {
      std::memcpy(codes + i, bytes, kLanes);
    } else {
      std::memcpy(codes + i, bytes, width - i);
    }
  }
  return coder.scale();
}

// Reads and writes whole vectors.
HWY_INLINE void decode_row(Code code, float scale, const uint8_t* codes, size_t width, float* row) {
  for (size_t i = 0; i < width; i += kLanes) {
    const Integers bytes =
        hn::PromoteTo(kIntegers, hn::LoadU(kBytes, reinterpret_cast<const int8_t*>(codes + i)));
    const Vector levels =
        code == Code::int8 ? hn::ConvertTo(kFloats, bytes) : level_of_fp8(hn::ShiftLeft<24>(bytes));
    store(hn::Mul(levels, splat(scale)), row + i);
  }
}

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// What a matrix product computes with, for weights of 16 or 32 bits. `matmul-inl.h` says what an arithmetic
// must have.
#if defined(ASSAY_CPU_WIDE_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_WIDE_ARITHMETIC_INL_H
#undef ASSAY_CPU_WIDE_ARITHMETIC_INL_H
#else
#define ASSAY_CPU_WIDE_ARITHMETIC_INL_H
#endif

#include <algorithm>
#include <cstring>
#include <span>

#include "engine/cpu/kernels.h"
#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

constexpr size_t kPanelWidth = 2 * kLanes;

// One row of a staged tile. The tile is [chunk][row][input], so that it is read front to back and one
// register addresses it.
template <class Input, size_t kRows>
struct StagedRow {
  Input* first;

  Input* at(size_t input) const { return first + input / kChunk * kRows * kChunk + input % kChunk; }
};

struct InFloats {
  using Input = float;
  using Sum = Vector;

  static HWY_INLINE Sum broadcast(const float* input) { return splat(*input); }
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) { return hn::MulAdd(inputs, weights, sum); }
};

template <Element kElement>
struct Wide : InFloats {
  using Matrix = PackedMatrix;
  struct Note {};

  // Two sums a row, which leaves registers for the two vectors of weights, an input and a mask.
  static constexpr size_t kRows = kRegisters == 32 ? 12 : 6;
  static constexpr size_t kSteps = 1;
  static constexpr size_t kInputsPerStep = 1;
  static constexpr size_t kWordBytes = size_of(kElement);

  // These rows need not be padded.
  static void stage(const Matrix& /*matrix*/, std::span<const float> row, StagedRow<Input, kRows> to,
                    Note& /*note*/) {
    size_t i = 0;
    for (; i + kChunk <= row.size(); i += kChunk) {
      ASSAY_UNROLLED
      for (size_t lane = 0; lane < kChunk; lane += kLanes) store(load(&row[i + lane]), to.at(i) + lane);
    }
    if (i < row.size()) std::fill(std::ranges::copy(row.subspan(i), to.at(i)).out, to.at(i) + kChunk, 0.0F);
  }

  static HWY_INLINE Sum start(const Matrix& matrix, size_t output, Note /*note*/) {
    return load(&matrix.bias[output]);
  }
  template <size_t kStep>
  static HWY_INLINE Sum weights(const std::byte* words, size_t half) {
    if constexpr (kElement == Element::bf16) {
      const auto pairs = hn::LoadU(kWords, reinterpret_cast<const uint32_t*>(words));
      return hn::BitCast(kFloats,
                         half == 0 ? hn::ShiftLeft<16>(pairs) : hn::And(pairs, hn::Set(kWords, 0xFFFF0000)));
    } else if constexpr (kElement == Element::f16) {
      constexpr hn::Rebind<hwy::float16_t, decltype(kFloats)> kHalves;
      return hn::PromoteTo(
          kFloats, hn::LoadU(kHalves, reinterpret_cast<const hwy::float16_t*>(words) + half * kLanes));
    } else {
      return load(reinterpret_cast<const float*>(words) + half * kLanes);
    }
  }
  static HWY_INLINE Vector finish(const Matrix& /*matrix*/, size_t /*output*/, Sum sum, Note /*note*/) {
    return sum;
  }
};

#if HWY_TARGET == HWY_AVX3
// Where the inputs are bf16 too, one instruction takes two of them. It adds a lane's upper half first, so the
// earlier input goes there.
struct Bf16InPairs : Wide<Element::bf16> {
  using Input = uint16_t;
  static constexpr size_t kInputsPerStep = 2;
  static constexpr size_t kWordBytes = 2 * sizeof(Input);

  static void stage(const Matrix& /*matrix*/, std::span<const float> row, StagedRow<Input, kRows> to,
                    Note& /*note*/) {
    constexpr hn::Rebind<Input, decltype(kFloats)> kInputs;
    for (size_t i = 0; i < round_up(row.size(), kChunk); i += kLanes) {
      const auto within = hn::FirstN(kFloats, row.size() - std::min(i, row.size()));
      const Vector swapped = hn::Reverse2(kFloats, Vector{_mm512_maskz_loadu_ps(within.raw, row.data() + i)});
      hn::StoreU(hn::TruncateTo(kInputs, hn::ShiftRight<16>(hn::BitCast(kWords, swapped))), kInputs,
                 to.at(i));
    }
  }

  template <size_t kStep>
  static HWY_INLINE Sum weights(const std::byte* words, size_t half) {
    const auto earlier = hn::LoadU(kWords, reinterpret_cast<const uint32_t*>(words));
    const auto later = hn::LoadU(kWords, reinterpret_cast<const uint32_t*>(words) + kLanes);
    const auto upper = half == 0 ? hn::ShiftLeft<16>(earlier) : earlier;
    const auto lower = half == 0 ? later : hn::ShiftRight<16>(later);
    return hn::BitCast(kFloats, hn::IfVecThenElse(hn::Set(kWords, 0xFFFF0000), upper, lower));
  }
  static HWY_INLINE Sum broadcast(const Input* inputs) {
    float pair = 0;
    std::memcpy(&pair, inputs, sizeof pair);
    return splat(pair);
  }
  // Not the intrinsic, which would need a target of its own.
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(weights.raw), "v"(inputs.raw));
    return sum;
  }
};
#endif

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

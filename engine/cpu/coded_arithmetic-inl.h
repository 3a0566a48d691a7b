// The ways to multiply by a 32-bit word of codes. Each takes `kSteps` steps over a word's `kPerWord` inputs:
// it unpacks the weights for a step, and adds their product with as many of a row's staged inputs.
#if defined(ASSAY_CPU_CODED_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_CODED_ARITHMETIC_INL_H
#undef ASSAY_CPU_CODED_ARITHMETIC_INL_H
#else
#define ASSAY_CPU_CODED_ARITHMETIC_INL_H
#endif

#include <cstring>

#include "engine/cpu/coding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

HWY_INLINE Integers broadcast_word(const void* from) {
  int32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return hn::Set(kIntegers, word);
}

// A byte a weight, with one scale for each output and one for each row.
template <Code kCode>
struct EightBits {
  static constexpr size_t kPerWord = 4;
  struct Group {};

  static HWY_INLINE Group group(const PackedCodes& /*matrix*/, size_t /*output*/, size_t /*input*/) {
    return {};
  }
  static Coder coder(const PackedCodes& matrix, const float* staged) {
    return {kCode, staged, matrix.inputs, matrix.staging.static_scale};
  }
  static HWY_INLINE Vector finish(const PackedCodes& matrix, size_t output, Vector sum, float row_scale) {
    return hn::MulAdd(sum, hn::Mul(splat(row_scale), load(&matrix.scales[output])),
                      load(&matrix.bias[output]));
  }
};

// Sums in 32 bits are exact, so the three forms of int8 give the same bits.
struct Int8 : EightBits<Code::int8> {
  using Sum = Integers;

  static HWY_INLINE Sum start(const PackedCodes& /*matrix*/, size_t /*output*/) {
    return hn::Zero(kIntegers);
  }
  static HWY_INLINE Sum broadcast(const void* input) { return broadcast_word(input); }
  static HWY_INLINE Vector finish(const PackedCodes& matrix, size_t output, Sum sum, float row_scale) {
    return EightBits::finish(matrix, output, hn::ConvertTo(kFloats, sum), row_scale);
  }
};

#if HWY_TARGET == HWY_AVX3
// VNNI multiplies unsigned bytes by signed ones, so inputs are raised by 128 and sums start as much lower.
struct Int8InFours : Int8 {
  using Input = int8_t;
  static constexpr size_t kSteps = 1;

  static HWY_INLINE void put(const Coder& coder, Vector x, Input* to) {
    hn::StoreU(hn::Xor(hn::DemoteTo(kBytes, coder.codes(x)), hn::Set(kBytes, -128)), kBytes, to);
  }
  static HWY_INLINE Sum start(const PackedCodes& matrix, size_t output) {
    return hn::Neg(hn::ShiftLeft<7>(hn::LoadU(kIntegers, &matrix.code_sums[output])));
  }
  template <size_t kStep>
  static HWY_INLINE Sum unpack(Integers words, Group /*group*/) {
    return words;
  }
  // Not the intrinsic, which would need a target of its own, and around which GCC 12 copies every sum.
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(inputs.raw), "v"(weights.raw));
    return sum;
  }
};
#endif

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
// Without VNNI the multiply of bytes saturates, so both sides are widened to 16 bits: a word's even bytes in
// one step, and its odd ones in the next.
struct Int8InPairs : Int8 {
  using Input = int16_t;
  static constexpr size_t kSteps = 2;
  static constexpr hn::ScalableTag<int16_t> kHalves{};

  static HWY_INLINE void put(const Coder& coder, Vector x, Input* to) {
    constexpr hn::Rebind<int16_t, decltype(kFloats)> kNarrow;
    constexpr int32_t kEvenFirst[] = {0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15};
    const Vector paired = hn::TableLookupLanes(x, hn::SetTableIndices(kFloats, kEvenFirst));
    hn::StoreU(hn::DemoteTo(kNarrow, coder.codes(paired)), kNarrow, to);
  }
  template <size_t kStep>
  static HWY_INLINE Sum unpack(Integers words, Group /*group*/) {
    const auto pairs = hn::BitCast(kHalves, words);
    return hn::BitCast(kIntegers, hn::ShiftRight<8>(kStep == 0 ? hn::ShiftLeft<8>(pairs) : pairs));
  }
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) {
    Sum unused = hn::Zero(kIntegers);
    sum = hn::ReorderWidenMulAccumulate(kIntegers, hn::BitCast(kHalves, weights),
                                        hn::BitCast(kHalves, inputs), sum, unused);
    // Or GCC would reorder the additions, and keep their terms on the stack.
    asm("" : "+v"(sum.raw));
    return sum;
  }
};
using PlainInt8 = Int8InPairs;
#else
struct Int8Singly : Int8 {
  using Input = int32_t;
  static constexpr size_t kSteps = 4;

  static HWY_INLINE void put(const Coder& coder, Vector x, Input* to) {
    hn::StoreU(coder.codes(x), kIntegers, to);
  }
  template <size_t kStep>
  static HWY_INLINE Sum unpack(Integers words, Group /*group*/) {
    return hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * kStep>(words));
  }
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) {
    return hn::Add(sum, hn::Mul(weights, inputs));
  }
};
using PlainInt8 = Int8Singly;
#endif

// As in the wide product, each output is one chain of multiply-adds over the inputs in order.
struct InFloats {
  using Input = float;
  using Sum = Vector;

  static HWY_INLINE Sum start(const PackedCodes& /*matrix*/, size_t /*output*/) { return hn::Zero(kFloats); }
  static HWY_INLINE Sum broadcast(const float* input) { return splat(*input); }
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) { return hn::MulAdd(inputs, weights, sum); }
};

// No CPU multiplies these, so this has fp8's roundings and none of its speed.
struct Fp8 : EightBits<Code::fp8>, InFloats {
  static constexpr size_t kSteps = 4;

  static HWY_INLINE void put(const Coder& coder, Vector x, Input* to) { store(coder.levels(x), to); }
  template <size_t kStep>
  static HWY_INLINE Sum unpack(Integers words, Group /*group*/) {
    return level_of_fp8(hn::ShiftLeft<24 - 8 * kStep>(words));
  }
};

// Only the weights are narrow. They widen in registers, exactly.
struct Int4 : InFloats {
  static constexpr size_t kPerWord = 8;
  static constexpr size_t kSteps = 8;
  struct Group {
    Vector scale;
    Vector offset;
  };
  struct Uncoded {
    static float scale() { return 1; }
  };

  static Uncoded coder(const PackedCodes& /*matrix*/, const float* /*staged*/) { return {}; }
  static HWY_INLINE void put(Uncoded /*coder*/, Vector x, Input* to) { store(x, to); }

  static HWY_INLINE Group group(const PackedCodes& matrix, size_t output, size_t input) {
    constexpr hn::Rebind<hwy::float16_t, decltype(kFloats)> kHalves;
    const auto [scales, zeros] = matrix.group_of(output, input, 2 * kLanes);
    const Vector scale =
        hn::PromoteTo(kFloats, hn::LoadU(kHalves, reinterpret_cast<const hwy::float16_t*>(scales)));
    const Integers zero = hn::PromoteTo(kIntegers, hn::LoadU(kBytes, reinterpret_cast<const int8_t*>(zeros)));
    return {scale, hn::Mul(hn::ConvertTo(kFloats, zero), scale)};
  }
  template <size_t kStep>
  static HWY_INLINE Sum unpack(Integers words, const Group& group) {
    const Integers shifted = hn::ShiftRight<kStep % 4 * 8 + kStep / 4 * 4>(words);
#if HWY_TARGET == HWY_AVX3
    // A permutation of sixteen lanes masks and converts at once.
    const Vector code{_mm512_permutexvar_ps(shifted.raw, hn::Iota(kFloats, 0).raw)};
#else
    const Vector code = hn::ConvertTo(kFloats, hn::And(shifted, hn::Set(kIntegers, 15)));
#endif
    return hn::MulSub(code, group.scale, group.offset);
  }
  static HWY_INLINE Vector finish(const PackedCodes& matrix, size_t output, Sum sum, float /*row_scale*/) {
    return hn::Add(sum, load(&matrix.bias[output]));
  }
};

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

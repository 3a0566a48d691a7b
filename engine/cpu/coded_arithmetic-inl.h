// What a matrix product computes with, for weights that are codes in 32-bit words. `matmul-inl.h` says what
// an arithmetic must have.
#if defined(ASSAY_CPU_CODED_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_CPU_CODED_ARITHMETIC_INL_H
#undef ASSAY_CPU_CODED_ARITHMETIC_INL_H
#else
#define ASSAY_CPU_CODED_ARITHMETIC_INL_H
#endif

#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "engine/cpu/coding-inl.h"
#include "engine/cpu/wide_arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::cpu::HWY_NAMESPACE {

struct Coded {
  using Matrix = PackedCodes;
  static constexpr size_t kWordBytes = sizeof(int32_t);

  static HWY_INLINE Integers load_words(const std::byte* words, size_t half) {
    return hn::LoadU(kIntegers, reinterpret_cast<const int32_t*>(words) + half * kLanes);
  }

  // Valid until this thread stages another.
  static const float* staged(const Matrix& matrix, std::span<const float> row) {
    thread_local std::vector<float> memory;
    memory.resize(std::max(memory.size(), matrix.inputs));
    stage_row(matrix.staging, row, {memory.data(), matrix.inputs});
    return memory.data();
  }
};

// A byte a weight, with one scale for each output and one for each row.
struct EightBits : Coded {
  static HWY_INLINE Vector scaled(const Matrix& matrix, size_t output, Vector sum, float row_scale) {
    return hn::MulAdd(sum, hn::Mul(splat(row_scale), load(&matrix.scales[output])),
                      load(&matrix.bias[output]));
  }
};

// Processors multiply unsigned bytes by signed ones, so the weights are held 128 higher, and a row's sums
// start as much lower. Sums in 32 bits are exact, so every form of int8 gives the same bits.
struct Int8 : EightBits {
  using Sum = Integers;
  struct Note {
    float scale;
    int32_t start;
  };

  // Gives `put` each vector of the row's codes, and the index of its first.
  template <class Put>
  static HWY_INLINE Note code(const Matrix& matrix, std::span<const float> row, Put put) {
    const float* numbers = staged(matrix, row);
    const Coder coder(Code::int8, numbers, matrix.inputs, matrix.staging.static_scale);
    Integers total = hn::Zero(kIntegers);
    for (size_t i = 0, end = matrix.inputs; i < end; i += kLanes) {
      const Integers codes = coder.codes(load(numbers + i));
      total = hn::Add(total, codes);
      put(codes, i);
    }
    return {coder.scale(), -PackedCodes::kInt8Offset * hn::GetLane(hn::SumOfLanes(kIntegers, total))};
  }

  static HWY_INLINE Sum start(const Matrix& /*matrix*/, size_t /*output*/, const Note& note) {
    return hn::Set(kIntegers, note.start);
  }
  static HWY_INLINE Sum broadcast(const void* input) {
    int32_t word = 0;
    std::memcpy(&word, input, sizeof word);
    return hn::Set(kIntegers, word);
  }
  static HWY_INLINE Vector finish(const Matrix& matrix, size_t output, Sum sum, const Note& note) {
    return scaled(matrix, output, hn::ConvertTo(kFloats, sum), note.scale);
  }
};

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
struct Int8ByWords : Int8 {
  using Input = int8_t;
  static constexpr size_t kSteps = 1;
  static constexpr size_t kInputsPerStep = 4;

  template <size_t kStep>
  static HWY_INLINE Sum weights(const std::byte* words, size_t half) {
    return load_words(words, half);
  }
};

// With VNNI, one instruction does it all.
struct Int8InFours : Int8ByWords {
  static constexpr size_t kRows = kRegisters == 32 ? 12 : 6;

  static void stage(const Matrix& matrix, std::span<const float> row, StagedRow<Input, kRows> to,
                    Note& note) {
    note = code(matrix, row, [to](Integers codes, size_t first) HWY_ATTR {
      hn::StoreU(hn::DemoteTo(kBytes, codes), kBytes, to.at(first));
    });
  }
  // Not the intrinsic, which would need a target of its own, and around which GCC 12 copies every sum.
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) {
#if HWY_TARGET == HWY_AVX3
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(weights.raw), "v"(inputs.raw));
#else
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(weights.raw), "x"(inputs.raw));
#endif
    return sum;
  }
};

// Without it, the products of two neighbouring bytes are added in 16 bits, which saturate if the two inputs
// come to more than 128. One pair in sixty does. Its second input is taken out of the row, and added alone at
// the end, which costs far less than widening every byte.
struct Int8InPairs : Int8ByWords {
  static constexpr size_t kRows = kRegisters == 32 ? 12 : 5;
  static constexpr int32_t kLargestPair = 128;

  struct Spill {
    uint32_t word;
    uint32_t inputs;  // all but one are 0
  };
  struct Note : Int8::Note {
    std::vector<Spill> spills;
  };

  static void stage(const Matrix& matrix, std::span<const float> row, StagedRow<Input, kRows> to,
                    Note& note) {
    note.spills.clear();
    static_cast<Int8::Note&>(note) = code(matrix, row, [to, &note](Integers codes, size_t first) HWY_ATTR {
      hn::StoreU(hn::DemoteTo(kBytes, codes), kBytes, to.at(first));
      const Integers pairs = hn::Add(codes, hn::Shuffle2301(codes));
      if (!hn::AllFalse(kIntegers, hn::Gt(hn::Abs(pairs), hn::Set(kIntegers, kLargestPair))))
        spill(to.at(first), first, note.spills);
    });
  }

  static HWY_NOINLINE void spill(int8_t* codes, size_t first, std::vector<Spill>& spills) {
    for (size_t i = 1; i < kLanes; i += 2) {
      if (std::abs(codes[i - 1] + codes[i]) <= kLargestPair) continue;
      const uint32_t code = static_cast<uint8_t>(std::exchange(codes[i], 0));
      spills.push_back({static_cast<uint32_t>((first + i) / 4), code << i % 4 * 8});
    }
  }

  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) {
#if HWY_TARGET == HWY_AVX3
    const Sum fours{_mm512_madd_epi16(_mm512_maddubs_epi16(weights.raw, inputs.raw), _mm512_set1_epi16(1))};
#else
    const Sum fours{_mm256_madd_epi16(_mm256_maddubs_epi16(weights.raw, inputs.raw), _mm256_set1_epi16(1))};
#endif
    sum = hn::Add(sum, fours);
    // Or GCC would reorder the additions, and keep their terms on the stack.
    asm("" : "+v"(sum.raw));
    return sum;
  }
};
#else
struct Int8Singly : Int8 {
  using Input = int32_t;
  static constexpr size_t kRows = kRegisters == 32 ? 10 : 5;
  static constexpr size_t kSteps = 4;
  static constexpr size_t kInputsPerStep = 1;

  static void stage(const Matrix& matrix, std::span<const float> row, StagedRow<Input, kRows> to,
                    Note& note) {
    note = code(matrix, row,
                [to](Integers codes, size_t first) HWY_ATTR { hn::StoreU(codes, kIntegers, to.at(first)); });
  }
  template <size_t kStep>
  static HWY_INLINE Sum weights(const std::byte* words, size_t half) {
    return hn::And(hn::ShiftRight<8 * kStep>(load_words(words, half)), hn::Set(kIntegers, 255));
  }
  static HWY_INLINE Sum add(Sum sum, Sum weights, Sum inputs) {
    return hn::Add(sum, hn::Mul(weights, inputs));
  }
};
#endif

// No CPU multiplies these, so this has fp8's roundings and none of its speed.
struct Fp8 : EightBits, InFloats {
  // Unpacking takes some of the registers that the wide product gives to rows.
  static constexpr size_t kRows = kRegisters == 32 ? 10 : 5;
  static constexpr size_t kSteps = 4;
  static constexpr size_t kInputsPerStep = 1;
  struct Note {
    float scale;
  };

  static void stage(const Matrix& matrix, std::span<const float> row, StagedRow<Input, kRows> to,
                    Note& note) {
    const float* numbers = staged(matrix, row);
    const Coder coder(Code::fp8, numbers, matrix.inputs, matrix.staging.static_scale);
    for (size_t i = 0; i < matrix.inputs; i += kLanes) store(coder.levels(load(numbers + i)), to.at(i));
    note.scale = coder.scale();
  }
  static HWY_INLINE Sum start(const Matrix& /*matrix*/, size_t /*output*/, Note /*note*/) {
    return hn::Zero(kFloats);
  }
  template <size_t kStep>
  static HWY_INLINE Sum weights(const std::byte* words, size_t half) {
    return level_of_fp8(hn::ShiftLeft<24 - 8 * kStep>(load_words(words, half)));
  }
  static HWY_INLINE Vector finish(const Matrix& matrix, size_t output, Sum sum, Note note) {
    return scaled(matrix, output, sum, note.scale);
  }
};

// Only the weights are narrow. A chunk's inputs meet the bare codes, and the zero point and the scale are
// applied once, to its sum.
struct Int4 : Coded, InFloats {
  static constexpr size_t kRows = kRegisters == 32 ? 10 : 5;
  static constexpr size_t kSteps = 8;
  static constexpr size_t kInputsPerStep = 1;
  struct Note {
    std::vector<float> chunk_totals;
  };

  // A code is masked where it lies in its half of the word, and its input is made as much smaller.
  static constexpr int place_of(size_t step) { return static_cast<int>(step % 2 * 8 + step / 4 * 4); }

  static void stage(const Matrix& matrix, std::span<const float> row, StagedRow<Input, kRows> to,
                    Note& note) {
    static constexpr auto kShrink = [] {
      std::array<float, kChunk> factors{};
      for (size_t i = 0; i < kChunk; ++i) factors[i] = 1 / static_cast<float>(1 << place_of(i % kSteps));
      return factors;
    }();
    const float* numbers = staged(matrix, row);
    note.chunk_totals.clear();
    for (size_t first = 0; first < matrix.inputs; first += kChunk) {
      Vector total = hn::Zero(kFloats);
      for (size_t i = 0; i < kChunk; i += kLanes) {
        total = hn::Add(total, load(numbers + first + i));
        store(hn::Mul(load(numbers + first + i), load(&kShrink[i])), to.at(first + i));
      }
      note.chunk_totals.push_back(sum_of_lanes(total));
    }
  }

  static HWY_INLINE Sum start(const Matrix& matrix, size_t output, const Note& /*note*/) {
    return load(&matrix.bias[output]);
  }
  template <size_t kStep>
  static HWY_INLINE Sum weights(const std::byte* words, size_t half) {
    const Integers codes = hn::ShiftRight<kStep % 4 / 2 * 16>(load_words(words, half));
    return hn::ConvertTo(kFloats, hn::And(codes, hn::Set(kIntegers, 15 << place_of(kStep))));
  }
  static HWY_INLINE Sum add_chunk(const Matrix& matrix, size_t output, size_t input, Sum sum, Sum chunk,
                                  const Note& note) {
    constexpr hn::Rebind<hwy::float16_t, decltype(kFloats)> kHalves;
    const auto [scales, zeros] = matrix.group_of(output, input, kPanelWidth);
    const Vector scale =
        hn::PromoteTo(kFloats, hn::LoadU(kHalves, reinterpret_cast<const hwy::float16_t*>(scales)));
    const Integers zero = hn::PromoteTo(kIntegers, hn::LoadU(kBytes, reinterpret_cast<const int8_t*>(zeros)));
    const Vector total = splat(note.chunk_totals[input / kChunk]);
    return hn::MulAdd(hn::NegMulAdd(hn::ConvertTo(kFloats, zero), total, chunk), scale, sum);
  }
  static HWY_INLINE Vector finish(const Matrix& /*matrix*/, size_t /*output*/, Sum sum,
                                  const Note& /*note*/) {
    return sum;
  }
};

}  // namespace assay::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// The kernels of the narrow precisions, held to the same two rules as the wide ones.
#include <algorithm>

#include "engine/quantize/nearest.h"
#include "tests/engine/cpu/on_each_instruction_set.h"

namespace assay::cpu {
namespace {

const std::vector<Scheme> kSchemes = {{Code::int8}, {Code::fp8}, {Code::int4, 32}, {Code::int4, 128}};

class CodedKernel : public OnEachInstructionSet {
 protected:
  Rows product(const Rows& in, const QuantizedMatrix& matrix, const std::vector<TensorView>& biases,
               ThreadPool& threads) {
    const Rows out = random.rows(in.count, matrix.outputs);
    kernels.multiply_codes(in, pack(matrix, biases, kernels.panel_width, random.arena(), pool), out, threads);
    return out;
  }
};
INSTANTIATE_ON_EACH_INSTRUCTION_SET(CodedKernel);

TEST_P(CodedKernel, StagesCodesAndMultiplies) {
  std::vector<float> factors(256);
  for (float& factor : factors) factor = 2 + random.uniform();
  // The static scale makes some inputs saturate.
  const std::vector<std::pair<size_t, Staging>> cases = {
      {1, {}},
      {200, {.lead = 13, .factors = factors, .rotated = true}},
      {96, {.lead = 32, .static_scale = 0.002F}},
      {1601, {.rotated = true}}};
  for (const Scheme& scheme : kSchemes) {
    for (const auto& [inputs, staging] : cases) {
      const std::vector<TensorView> biases = {random.tensor(Element::f32, 71)};
      QuantizedMatrix matrix =
          round_to_nearest({{random.tensor(Element::bf16, 71, staging.lead + inputs)}}, scheme, {}, pool);
      matrix.staging = staging;
      const Rows in = random.rows(14, inputs);
      const Rows out = product(in, matrix, biases, pool);
      for (size_t row = 0; row < in.count; ++row) {
        ASSERT_TRUE(near(out[row], slow::multiply(floats(in, row), matrix, biases),
                         2 * kEpsilon * static_cast<double>(inputs + 1)))
            << name_of(scheme.code) << ", " << inputs << " inputs";
      }
    }
  }
}

TEST_P(CodedKernel, MultipliesARowToTheSameBitsInAnyBatch) {
  for (const Scheme& scheme : kSchemes) {
    const QuantizedMatrix matrix =
        round_to_nearest({{random.tensor(Element::bf16, 170, 800)}}, scheme, {.rotated = true}, pool);
    const Rows in = random.rows(105, 800);
    const Rows whole = product(in, matrix, {}, pool);
    for (size_t first = 0, count = 1; first + count <= in.count; first += count++) {
      const Rows part = product(in.slice(first, count), matrix, {}, alone);
      for (size_t row = 0; row < count; ++row) ASSERT_EQ(floats(part, row), floats(whole, first + row));
    }
  }
}

TEST_P(CodedKernel, CodesEachRunOfInputsByItself) {
  const Rows in = random.rows(1, 101);
  const Rows out = random.rows(1, 101);
  for (const InputCoding& coding : {InputCoding{Code::int8},
                                    {Code::fp8, 32},
                                    {.code = Code::int8, .run = 24, .lead = 19},
                                    {Code::fp8, 0, 0.001F}}) {
    kernels.code_inputs(coding, in[0], in.width, out[0]);
    std::vector<float> expected = floats(in, 0);
    expected.insert(expected.begin(), coding.lead, 0);
    const size_t run = coding.run == 0 ? in.width : coding.run;
    expected.resize(round_up(expected.size(), run));
    for (size_t first = 0; first < expected.size(); first += run)
      slow::round_to_codes(coding.code, std::span(expected).subspan(first, run), coding.static_scale);
    EXPECT_EQ(floats(out, 0),
              std::vector(expected.data() + coding.lead, expected.data() + coding.lead + in.width));
  }
}

// Two such products overflow the 16 bits in which AVX2 adds neighbouring bytes.
TEST_P(CodedKernel, IsExactWithEveryCodeAtItsLimit) {
  constexpr size_t kInputs = 1024;
  QuantizedMatrix matrix = blank_matrix({Code::int8}, 2, kInputs);
  std::fill_n(matrix.codes.begin(), kInputs, 127);
  std::fill_n(matrix.codes.begin() + kInputs, kInputs, static_cast<uint8_t>(-127));
  matrix.scales = {1, 1};
  const Rows in = random.rows(2, kInputs);
  std::fill_n(in[0], kInputs, 127.0F);
  std::fill_n(in[1], kInputs, -127.0F);
  const Rows out = product(in, matrix, {}, pool);
  constexpr float kSum = kInputs * 127 * 127;
  EXPECT_EQ(floats(out, 0), (std::vector{kSum, -kSum}));
  EXPECT_EQ(floats(out, 1), (std::vector{-kSum, kSum}));
}

// Neighbours come to every sum, in rows so long that they are cut into stretches.
TEST_P(CodedKernel, IsExactWithAnyCodes) {
  constexpr size_t kInputs = 3200;
  QuantizedMatrix matrix = blank_matrix({Code::int8}, 5, kInputs);
  for (uint8_t& code : matrix.codes)
    code = random.below(2) == 0 ? 127 : static_cast<uint8_t>(random.below(256));
  std::ranges::fill(matrix.scales, 1);
  matrix.staging.static_scale = 1;
  const Rows in = random.rows(97, kInputs);
  for (size_t row = 0; row < in.count; ++row)
    std::generate_n(in[row], kInputs, [&] { return static_cast<float>(random.below(255)) - 127; });
  const Rows out = product(in, matrix, {}, pool);
  for (size_t row = 0; row < in.count; row += 8) {
    const slow::Doubles exact = slow::multiply(floats(in, row), matrix, {});
    ASSERT_EQ(floats(out, row), std::vector<float>(exact.begin(), exact.end()));
    ASSERT_EQ(floats(product(in.slice(row, 1), matrix, {}, alone), 0), floats(out, row));
  }
}

TEST_P(CodedKernel, GivesZerosForZerosAndHidesNoNan) {
  for (const Scheme& scheme : kSchemes) {
    const Rows in = random.rows(2, 40);
    std::fill_n(in[0], in.width, 0.0F);
    in[1][7] = NAN;
    const Rows out =
        product(in, round_to_nearest({{random.tensor(Element::f32, 1, 40)}}, scheme, {}, pool), {}, pool);
    EXPECT_EQ(out[0][0], 0);
    EXPECT_TRUE(std::isnan(out[1][0])) << name_of(scheme.code);
  }
}

TEST_P(CodedKernel, AttendsToACodedCache) {
  for (const Code code : {Code::int8, Code::fp8}) {
    for (const AttentionShape& shape : {AttentionShape{9, 3, 64}, {2, 2, 10}}) {
      const Step step = random.tree(40);
      AttentionProblem wide = random.attention(shape, step);
      AttentionProblem problem = wide;
      KvLayer& cache =
          problem.cache = {.slots = wide.cache.slots, .head_size = shape.head_size, .code = code};
      const size_t entries = cache.slots * shape.kv_heads;
      for (const auto member : {&KvLayer::keys, &KvLayer::values}) {
        cache.*member = random.rows(1, entries * cache.entry_size + kRowPadding).data;
        for (size_t i = 0; i < entries; ++i) {
          float* numbers = wide.cache.*member + i * shape.head_size;
          float* entry = cache.*member + i * cache.entry_size;
          entry[0] = kernels.encode(code, numbers, shape.head_size, KvLayer::codes_of(entry));
          slow::round_to_codes(code, {numbers, shape.head_size});
        }
      }
      const Rows out = random.rows(step.rows.size(), shape.query_width());
      kernels.attend(problem, out, pool);
      for (size_t row = 0; row < out.count; ++row) {
        ASSERT_EQ(slow::attend(problem, row), slow::attend(wide, row));
        ASSERT_TRUE(near(out[row], slow::attend(problem, row), 64 * kEpsilon)) << name_of(code);
      }
    }
  }
}

TEST_P(CodedKernel, RoundsToSixteenBitsWithTiesToEven) {
  const auto rounded = [&](Element element, const std::vector<float>& numbers) {
    const Rows row = random.rows(1, numbers.size());
    std::ranges::copy(numbers, row[0]);
    kernels.round(element, row[0], row.width);
    for (size_t i = 0; i < numbers.size(); ++i)
      EXPECT_EQ(widen(narrow(numbers[i], element), element), row[0][i]);
    return floats(row, 0);
  };
  EXPECT_EQ(rounded(Element::bf16, {257, 259, -257.5, 1e-3F}),
            (std::vector<float>{256, 260, -258, 0x1.06p-10F}));
  EXPECT_EQ(rounded(Element::f16, {2049, 2051, 65519, -65520, 0x1p-25F, 0x3p-25F}),
            (std::vector<float>{2048, 2052, 65504, -INFINITY, 0, 0x1p-23F}));
}

TEST(Fp8, IsE4m3AndRoundsToTheNearestWithTiesToEven) {
  for (int code = 0; code < 0x7F; ++code) {
    const int exponent = code >> 3;
    const auto level =
        static_cast<float>(std::ldexp((exponent > 0 ? 8 : 0) + code % 8, std::max(exponent, 1) - 10));
    ASSERT_EQ(decode_fp8(code), level);
    ASSERT_EQ(encode_fp8(-level), code | 0x80);
    if (code == 0) continue;
    const float between = (decode_fp8(code - 1) + level) / 2;
    ASSERT_EQ(encode_fp8(between), code & ~1);
    ASSERT_EQ(encode_fp8(std::nextafter(between, level)), code);
  }
  EXPECT_EQ(decode_fp8(encode_fp8(1e9F)), 448);
}

}  // namespace
}  // namespace assay::cpu

// Each kernel, on each instruction set that this processor has: close to its slow twin, and the same bits in
// any company.
#include <algorithm>

#include "tests/engine/cpu/on_each_instruction_set.h"

namespace assay::cpu {
namespace {

using Kernel = OnEachInstructionSet;
INSTANTIATE_ON_EACH_INSTRUCTION_SET(Kernel);

TEST_P(Kernel, MultipliesStackedTransposedAndBiasedWeights) {
  for (const Element element : {Element::f32, Element::bf16, Element::f16}) {
    for (const size_t inputs : {1, 37, 771, 1600}) {
      const MatrixSource source{
          {random.tensor(element, 33, inputs), random.tensor(element, inputs, 9).transposed()},
          {random.tensor(element, 33), random.tensor(Element::f32, 9)}};
      const Rows in = random.rows(14, inputs);
      const Rows out = random.rows(in.count, source.outputs());
      kernels.multiply(in, pack(source, kernels.panel_width, random.arena(), pool), out, pool);
      // A random walk of one rounding for each input, on sums that grow as its root.
      const double tolerance = kEpsilon * static_cast<double>(inputs + 1);
      for (size_t row = 0; row < in.count; ++row) {
        ASSERT_TRUE(near(out[row], slow::multiply(floats(in, row), source), tolerance))
            << inputs << " inputs";
      }
    }
  }
}

// With the processor's dot product of bf16, if it has one.
TEST_P(Kernel, MultipliesInBf16ToTheSameBitsInAnyBatch) {
  for (const size_t inputs : {1, 37, 771, 1600}) {
    const MatrixSource source{{random.tensor(Element::bf16, 130, inputs)},
                              {random.tensor(Element::bf16, 130)}};
    const PackedMatrix matrix = pack(source, kernels.panel_width, random.arena(), pool, Element::bf16);
    const Rows in = random.rows(105, inputs);
    for (size_t row = 0; row < in.count; ++row) kernels.round(Element::bf16, in[row], inputs);
    const Rows whole = random.rows(in.count, matrix.outputs);
    kernels.multiply(in, matrix, whole, pool);
    const double tolerance = kEpsilon * static_cast<double>(inputs + 1);
    for (size_t first = 0, count = 1; first + count <= in.count; first += count++) {
      ASSERT_TRUE(near(whole[first], slow::multiply(floats(in, first), source), tolerance)) << inputs;
      const Rows part = random.rows(count, matrix.outputs);
      kernels.multiply(in.slice(first, count), matrix, part, alone);
      for (size_t row = 0; row < count; ++row) ASSERT_EQ(floats(part, row), floats(whole, first + row));
    }
  }
}

TEST_P(Kernel, MultipliesARowToTheSameBitsInAnyBatch) {
  const PackedMatrix matrix =
      pack({{random.tensor(Element::bf16, 130, 1400)}}, kernels.panel_width, random.arena(), pool);
  const Rows in = random.rows(811, matrix.inputs);
  const Rows whole = random.rows(in.count, matrix.outputs);
  kernels.multiply(in, matrix, whole, pool);
  for (size_t first = 0, count = 1; first + count <= in.count; first += count++) {
    const Rows part = random.rows(count, matrix.outputs);
    kernels.multiply(in.slice(first, count), matrix, part, alone);
    for (size_t row = 0; row < count; ++row) ASSERT_EQ(floats(part, row), floats(whole, first + row));
  }
}

TEST_P(Kernel, AttendsOverATreeWithTheSameBitsAsAlone) {
  const std::vector<AttentionShape> shapes = {{9, 3, 64}, {2, 2, 10}, {7, 1, 32}, {4, 3, 16, 2, 1}};
  for (size_t round = 0; round < 3 * shapes.size(); ++round) {
    const AttentionShape& shape = shapes[round % shapes.size()];
    const Step step = random.tree(70);
    AttentionProblem problem = random.attention(shape, step);
    if (round % 3 == 1) problem.rule = {problem.rule.scale, 1.5F, 11};
    problem.causal = round % 5 != 4;
    const Rows out = random.rows(step.rows.size(), shape.query_width());
    const Rows single = random.rows(1, shape.query_width());
    kernels.attend(problem, out, pool);
    for (size_t row = 0; row < out.count; ++row) {
      ASSERT_TRUE(near(out[row], slow::attend(problem, row), 64 * kEpsilon)) << "row " << row;
      AttentionProblem lone = problem;
      lone.queries = problem.queries.slice(row, 1);
      lone.rows = problem.rows.subspan(row, 1);
      kernels.attend(lone, single, alone);
      ASSERT_EQ(floats(single, 0), floats(out, row)) << "row " << row;
    }
  }
}

TEST_P(Kernel, AddsAndNormalizes) {
  for (const NormKind kind : {NormKind::rms, NormKind::layer}) {
    for (const size_t width : {3, 32, 577}) {
      const NormWeights norm = random.norm(kind, width);
      const Rows rows = random.rows(3, width, 50);
      std::vector<float> sum = floats(rows, 0);
      for (size_t i = 0; i < width; ++i) sum[i] += rows[1][i];
      kernels.add(rows[1], rows[0], width);
      ASSERT_EQ(floats(rows, 0), sum);
      kernels.normalize(rows[0], norm, rows[2], width);
      EXPECT_TRUE(near(rows[2], slow::normalize(sum, norm), 8 * kEpsilon));
    }
  }
}

TEST_P(Kernel, ActivatesWithoutOverflowing) {
  for (const Activation activation : {Activation::silu, Activation::gelu_tanh, Activation::gelu_erf}) {
    for (const float scale : {4.0F, 300.0F}) {
      const Rows rows = random.rows(2, 203, scale);
      const Rows up = random.rows(1, rows.width);
      kernels.activate(activation, rows[0], nullptr, rows[1], rows.width);
      EXPECT_TRUE(near(rows[1], slow::activate(activation, floats(rows, 0), {}), 4 * scale * kEpsilon));
      kernels.activate(activation, rows[0], up[0], rows[1], rows.width);
      EXPECT_TRUE(
          near(rows[1], slow::activate(activation, floats(rows, 0), floats(up, 0)), 4 * scale * kEpsilon));
    }
  }
}

TEST_P(Kernel, RotatesOneHeadAndNotTheNext) {
  for (const size_t size : {10, 64, 80}) {
    const std::vector<float> turn = floats(random.rows(1, size), 0);
    const Rows heads = random.rows(1, 2 * size);
    const std::vector<float> before = floats(heads, 0);
    kernels.rotate(turn, heads[0]);
    EXPECT_TRUE(near(heads[0], slow::rotate(turn, std::span(before).first(size)), 4 * kEpsilon));
    EXPECT_TRUE(std::equal(heads[0] + size, heads[0] + 2 * size, before.data() + size));
  }
}

TEST_P(Kernel, TakesALogSoftmaxAndGivesTiesToTheLowestToken) {
  for (const size_t width : {5, 271, 50257}) {
    const Rows logits = random.rows(1, width, 20);
    logits[0][width / 2] = logits[0][width - 1] = 21;
    const Softmax softmax = kernels.softmax(logits[0], width);
    EXPECT_EQ(softmax.likeliest, width / 2);
    EXPECT_EQ(softmax.max, 21);
    EXPECT_NEAR(-softmax.log_sum, slow::log_softmax({logits[0], logits[0] + width}).back(), 16 * kEpsilon);
  }
}

TEST(TensorView, WidensEveryKindOfHalf) {
  const std::vector<uint16_t> bits = {0x3C00, 0xC100, 0x0001, 0x7BFF, 0xFC00};
  const TensorView view{reinterpret_cast<const std::byte*>(bits.data()), Element::f16, bits.size()};
  EXPECT_EQ(widen({view}, 6), (std::vector<float>{1, -2.5, 0x1p-24, 65504, -INFINITY, 0}));
}

}  // namespace
}  // namespace assay::cpu

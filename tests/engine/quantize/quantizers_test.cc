// One matrix at a time. A quantizer is judged by its products on inputs that it was not calibrated on.
#include <gtest/gtest.h>

#include <cmath>

#include "engine/cpu/slow_twins.h"
#include "engine/quantize/activations.h"
#include "engine/quantize/calibration.h"
#include "engine/quantize/nearest.h"
#include "tests/engine/cpu/random_inputs.h"

namespace assay {
namespace {

constexpr size_t kInputs = 150;

class Quantizers : public ::testing::Test {
 protected:
  // As in a real model, neighbouring inputs move together and a few are far larger than the rest.
  Dense activations(size_t rows) {
    Dense x(rows, kInputs);
    for (size_t row = 0; row < rows; ++row) {
      float drift = 0;
      for (size_t i = 0; i < kInputs; ++i) {
        drift = 0.9F * drift + random.uniform();
        x[row][i] = drift * (i % 50 == 7 ? 30.0F : 1.0F);
      }
    }
    return x;
  }

  // As a share of the products' own size.
  double error_of(const Recipe& recipe) {
    const QuantizedMatrix matrix = calibrate_matrix(source, seen.view(), recipe, algebra);
    double errors = 0;
    double squares = 0;
    for (size_t row = 0; row < unseen.rows(); ++row) {
      const cpu::slow::Doubles exact = cpu::slow::multiply({unseen[row], kInputs}, source);
      const cpu::slow::Doubles coded = cpu::slow::multiply({unseen[row], kInputs}, matrix, {});
      for (size_t n = 0; n < exact.size(); ++n) {
        errors += std::pow(coded[n] - exact[n], 2);
        squares += std::pow(exact[n], 2);
      }
    }
    return std::sqrt(errors / squares);
  }

  testing::RandomInputs random;
  ThreadPool pool{3};
  Algebra algebra{cpu::choose_kernels("auto"), pool};
  MatrixSource source{{random.tensor(Element::bf16, 40, kInputs)}};
  Dense seen = activations(1000);
  Dense unseen = activations(50);
};

TEST_F(Quantizers, RoundingMovesNoWeightByMoreThanHalfAStep) {
  for (const Scheme scheme : {Scheme{Code::int8}, {Code::int4, 32}, {Code::int4, 128}}) {
    const QuantizedMatrix matrix = round_to_nearest(source, scheme, {}, pool);
    // Weights lie within ±1/4, and int4's scale is itself rounded.
    const double step = scheme.code == Code::int8 ? 0.25 / 127 : 1.02 * 0.5 / 15;
    for (size_t n = 0; n < matrix.outputs; ++n) {
      for (size_t k = 0; k < kInputs; ++k)
        ASSERT_NEAR(matrix.weight(n, k), source.parts[0].at(n, k), step / 2);
    }
  }
}

TEST_F(Quantizers, GptqAndAwqBeatRounding) {
  const double rounded = error_of({.code = Code::int4});
  EXPECT_LT(error_of({.code = Code::int4, .quantizer = Quantizer::gptq}), 0.6 * rounded);
  EXPECT_LT(error_of({.code = Code::int4, .quantizer = Quantizer::awq}), 0.6 * rounded);
}

TEST_F(Quantizers, RotationAndSmoothingEachTameOutliers) {
  const double plain = error_of({.code = Code::int8, .rotates = false});
  EXPECT_LT(error_of({.code = Code::int8}), 0.7 * plain);
  EXPECT_LT(error_of({.code = Code::int8, .rotates = false, .smoothing = 0.5}), 0.7 * plain);
}

TEST_F(Quantizers, StaticScalesCostLittleMoreThanEachRowsOwn) {
  const double dynamic = error_of({.code = Code::int8});
  for (const ScaleRule rule : {ScaleRule::minmax, ScaleRule::percentile, ScaleRule::entropy}) {
    const double error = error_of({.code = Code::int8, .scales = rule});
    EXPECT_GT(error, dynamic);
    EXPECT_LT(error, 4 * dynamic);
  }
}

TEST_F(Quantizers, OnlyMinMaxLetsOneOutlierSetTheScale) {
  Dense x(400, 100);
  for (size_t row = 0; row < x.rows(); ++row) {
    for (size_t i = 0; i < x.columns(); ++i) x[row][i] = random.uniform() + random.uniform();
  }
  x[5][5] = -20;
  EXPECT_EQ(clipping_point(x, ScaleRule::minmax), 20);
  // The sum of two uniforms is beyond 1.98 once in 10,000.
  EXPECT_NEAR(clipping_point(x, ScaleRule::percentile), 1.98, 0.02);
  EXPECT_NEAR(clipping_point(x, ScaleRule::entropy), 2, 0.6);
}

TEST_F(Quantizers, CodesDoNotDependOnThreads) {
  ThreadPool alone(1);
  for (const Quantizer quantizer : {Quantizer::gptq, Quantizer::awq}) {
    const Recipe recipe{.code = Code::int4, .quantizer = quantizer};
    EXPECT_EQ(calibrate_matrix(source, seen.view(), recipe, algebra).codes,
              calibrate_matrix(source, seen.view(), recipe, {algebra.kernels, alone}).codes);
  }
}

TEST_F(Quantizers, CholeskysFactorMultipliesBackToTheGramMatrix) {
  const Dense x = algebra.staged({{random.tensor(Element::f32, 400, 192)}}, {}, 192);
  const Dense l = algebra.cholesky(algebra.gram(x));
  for (size_t i = 0; i < l.rows(); i += 7) {
    for (size_t j = 0; j < l.rows(); j += 5) {
      double gram = 0;
      double product = 0;
      for (size_t row = 0; row < x.rows(); ++row) gram += x[row][i] * x[row][j];
      for (size_t k = 0; k <= std::min(i, j); ++k) product += l[i][k] * l[j][k];
      ASSERT_NEAR(product, gram, 1e-4);
    }
  }
}

}  // namespace
}  // namespace assay

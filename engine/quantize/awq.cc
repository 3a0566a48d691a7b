#include "engine/quantize/awq.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/quantize/nearest.h"

namespace assay {
namespace {

constexpr int kExponents = 10;
constexpr int kClippings = 8;
constexpr float kClippingStep = 0.04F;
// One exponent serves a whole matrix, and this many of each part's rows are enough to find it.
constexpr size_t kSampledRows = 256;

MatrixSource sample_of(MatrixSource source) {
  for (TensorView& part : source.parts) {
    const size_t step = divide_up(part.rows, kSampledRows);
    part.rows = divide_up(part.rows, step);
    part.row_stride *= step;
  }
  return source;
}

// Each input's mean size, as a share of the mean of them all. One that is never used must not vanish.
std::vector<double> relative_sizes(const Dense& inputs) {
  std::vector<double> sizes(inputs.columns());
  double mean = 1e-30;
  for (size_t row = 0; row < inputs.rows(); ++row) {
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i] += std::abs(inputs[row][i]);
  }
  for (const double size : sizes) mean += size / static_cast<double>(sizes.size());
  for (double& size : sizes) size = std::max(size / mean, 1e-2);
  return sizes;
}

double squared_error(const Dense& weights, const QuantizedMatrix& matrix, const Dense& gram,
                     const Algebra& algebra) {
  Dense errors(weights.rows(), weights.columns());
  algebra.pool.for_each(errors.rows(), [&](size_t output, size_t /*worker*/) {
    for (size_t i = 0; i < errors.columns(); ++i)
      errors[output][i] = weights[output][i] - matrix.weight(output, i) * matrix.staging.factors[i];
  });
  const Dense weighted = algebra.times_transposed(errors.view(), gram.view());
  double total = 0;
  for (size_t output = 0; output < errors.rows(); ++output) {
    for (size_t i = 0; i < errors.columns(); ++i) total += errors[output][i] * weighted[output][i];
  }
  return total;
}

// Of one group, as if the others had none.
float squared_error(const float* weights, const QuantizedMatrix& matrix, size_t output, size_t group,
                    const Dense& gram) {
  constexpr size_t kBlock = 32;
  const size_t size = matrix.scheme.group;
  const size_t first = group * size;
  const size_t index = output * matrix.groups() + group;
  std::array<float, 4 * kBlock> errors{};
  for (size_t i = 0; i < size; ++i) {
    const float coded =
        static_cast<float>(matrix.codes[index * size + i] - matrix.zeros[index]) * matrix.scales[index];
    errors[i] = (weights[i] - coded) * matrix.staging.factors[first + i];
  }
  float total = 0;
  for (size_t block = 0; block < size; block += kBlock) {
    std::array<float, kBlock> weighted{};
    for (size_t i = 0; i < size; ++i) {
      const float* row = gram[first + i] + first + block;
      for (size_t j = 0; j < kBlock; ++j) weighted[j] += errors[i] * row[j];
    }
    for (size_t j = 0; j < kBlock; ++j) total += weighted[j] * errors[block + j];
  }
  return total;
}

}  // namespace

std::vector<float> awq_factors(const MatrixSource& source, const Scheme& scheme, const Dense& inputs,
                               const Dense& gram, const Algebra& algebra) {
  const MatrixSource sample = sample_of(source);
  const Dense weights = algebra.staged(sample, {}, inputs.columns());
  const std::vector<double> sizes = relative_sizes(inputs);
  std::vector<float> best;
  double least_error = 0;
  for (int step = 0; step < kExponents; ++step) {
    Staging staging;
    for (const double size : sizes)
      staging.factors.push_back(static_cast<float>(std::pow(size, -1.0 * step / kExponents)));
    const double error =
        squared_error(weights, round_to_nearest(sample, scheme, staging, algebra.pool), gram, algebra);
    if (step > 0 && error >= least_error) continue;
    least_error = error;
    best = staging.factors;
  }
  return best;
}

void clip_groups(const Dense& weights, const Dense& gram, const Algebra& algebra, QuantizedMatrix& matrix) {
  algebra.pool.for_each(matrix.groups(), [&](size_t group, size_t /*worker*/) {
    for (size_t output = 0; output < matrix.outputs; ++output) {
      const float* own = weights[output] + group * matrix.scheme.group;
      std::pair best(HUGE_VALF, 1.0F);
      for (int step = 0; step < kClippings; ++step) {
        const float share = 1 - kClippingStep * static_cast<float>(step);
        round_group(own, share, output, group, matrix);
        best = std::min(best, {squared_error(own, matrix, output, group, gram), share});
      }
      round_group(own, best.second, output, group, matrix);
    }
  });
}

}  // namespace assay

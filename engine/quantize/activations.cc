#include "engine/quantize/activations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace assay {
namespace {

// Both as is usual for int8 in TensorRT.
constexpr double kKeptShare = 0.9999;
constexpr size_t kBins = 2048;

constexpr size_t kLevels = 128;

std::vector<float> largest_by_column(const Dense& matrix) {
  std::vector<float> largest(matrix.columns());
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (size_t i = 0; i < largest.size(); ++i) largest[i] = std::max(largest[i], std::abs(matrix[row][i]));
  }
  return largest;
}

// Zeros are exact at any scale, and some are only padding.
std::vector<float> sizes_of(const Dense& inputs) {
  std::vector<float> sizes;
  sizes.reserve(inputs.rows() * inputs.columns());
  for (size_t row = 0; row < inputs.rows(); ++row) {
    for (const float input : std::span(inputs[row], inputs.columns())) {
      if (input != 0) sizes.push_back(std::abs(input));
    }
  }
  return sizes;
}

// The KL divergence between the first bins with the rest clipped into their last, and those bins as int8's
// levels would blur them.
double loss_at(const std::vector<double>& counts, size_t bins) {
  const double kept = std::accumulate(counts.data(), counts.data() + bins, 0.0);
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  double divergence = 0;
  for (size_t level = 0; level < kLevels; ++level) {
    const size_t first = level * bins / kLevels;
    const size_t end = (level + 1) * bins / kLevels;
    const double in_level = std::accumulate(counts.data() + first, counts.data() + end, 0.0);
    const auto used =
        std::count_if(counts.data() + first, counts.data() + end, [](double count) { return count > 0; });
    // Clipped values may land where there were none, which is costly but not impossible.
    const double blurred = used == 0 ? 0.1 / total : in_level / static_cast<double>(used) / kept;
    for (size_t bin = first; bin < end; ++bin) {
      const double share = (counts[bin] + (bin + 1 == bins ? total - kept : 0)) / total;
      if (share > 0) divergence += share * std::log(share / blurred);
    }
  }
  return divergence;
}

float least_entropy_loss(const std::vector<float>& sizes) {
  const float largest = std::ranges::max(sizes);
  std::vector<double> counts(kBins);
  for (const float size : sizes) ++counts[std::min(kBins - 1, static_cast<size_t>(size / largest * kBins))];
  std::pair best(HUGE_VAL, kBins);
  for (size_t bins = kLevels; bins <= kBins; ++bins) best = std::min(best, {loss_at(counts, bins), bins});
  return largest * static_cast<float>(best.second) / kBins;
}

}  // namespace

std::vector<float> smoothing_factors(const Dense& inputs, const Dense& weights, double alpha) {
  const std::vector<float> of_inputs = largest_by_column(inputs);
  const std::vector<float> of_weights = largest_by_column(weights);
  constexpr double kLeast = 1e-5;
  std::vector<float> factors(of_inputs.size());
  for (size_t i = 0; i < factors.size(); ++i) {
    factors[i] = static_cast<float>(std::pow(std::max<double>(of_weights[i], kLeast), 1 - alpha) /
                                    std::pow(std::max<double>(of_inputs[i], kLeast), alpha));
  }
  return factors;
}

float clipping_point(const Dense& inputs, ScaleRule rule) {
  if (rule == ScaleRule::minmax) return std::ranges::max(largest_by_column(inputs));
  std::vector<float> sizes = sizes_of(inputs);
  if (sizes.empty()) return 0;
  if (rule == ScaleRule::entropy) return least_entropy_loss(sizes);
  const auto point = sizes.begin() + static_cast<ptrdiff_t>(kKeptShare * static_cast<double>(sizes.size()));
  std::nth_element(sizes.begin(), point, sizes.end());
  return *point;
}

}  // namespace assay

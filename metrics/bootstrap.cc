#include "metrics/bootstrap.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/machine.h"
#include "base/thread_pool.h"
#include "metrics/text/bleu.h"
#include "metrics/text/chrf.h"

namespace assay {

std::vector<double> terms_of(const Observation& observation) {
  return observation.counts.empty() ? std::vector{observation.value, observation.weight} : observation.counts;
}

double figure_of(Aggregation aggregation, std::span<const double> sum) {
  if (is_of_counts(aggregation)) return aggregation == Aggregation::bleu ? bleu_of(sum) : chrf_of(sum);
  const double ratio = sum[0] / sum[1];
  if (!is_loss(aggregation)) return ratio;
  return aggregation == Aggregation::bits_per_unit ? -ratio * std::numbers::log2e : std::exp(-ratio);
}

void Terms::add(size_t row, std::span<const double> terms) {
  if (numbers_.empty()) width_ = terms.size();
  if (terms.size() != width_)
    throw bad_input({"items.jsonl"}, "the items' counts differ in length", "Restore the file.");
  if (row >= rows()) numbers_.resize((row + 1) * width_);
  for (size_t k = 0; k < width_; ++k) numbers_[row * width_ + k] += terms[k];
}

std::vector<double> Terms::sum() const {
  std::vector<double> sum(width_);
  for (size_t i = 0; i < numbers_.size(); ++i) sum[i % width_] += numbers_[i];
  return sum;
}

std::vector<double> Terms::bootstrap(size_t resamples, const Figure& figure) const {
  std::vector<double> figures(resamples);
  const size_t count = rows();
  ThreadPool(usable_cores()).for_each(resamples, [&](size_t resample, size_t /*worker*/) {
    std::vector<double> sum(width_);
    const uint64_t key = subkey(0, resample);
    for (size_t i = 0; i < count; ++i) {
      const double* row = &numbers_[((subkey(key, i) >> 32) * count >> 32) * width_];
      for (size_t k = 0; k < width_; ++k) sum[k] += row[k];
    }
    figures[resample] = figure(sum);
  });
  return figures;
}

double standard_deviation(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

}  // namespace assay

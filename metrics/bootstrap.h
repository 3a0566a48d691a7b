#pragma once

#include <functional>
#include <span>
#include <vector>

#include "metrics/metric.h"

namespace assay {

// Any metric is a function of the sum of its items' terms: their counts, or their value and weight.
std::vector<double> terms_of(const Observation& observation);
double figure_of(Aggregation aggregation, std::span<const double> sum);

// Rows of terms, one for each unit that is resampled.
class Terms {
 public:
  using Figure = std::function<double(std::span<const double> sum)>;

  // To that row, which may be a new one.
  void add(size_t row, std::span<const double> terms);

  size_t rows() const { return width_ == 0 ? 0 : numbers_.size() / width_; }
  std::vector<double> sum() const;
  // The figure of each resample. They are the same on every run.
  std::vector<double> bootstrap(size_t resamples, const Figure& figure) const;

 private:
  size_t width_ = 0;
  std::vector<double> numbers_;
};

double standard_deviation(std::span<const double> values);

}  // namespace assay

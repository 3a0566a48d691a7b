#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "metrics/metric.h"

namespace assay {

// A two-sided p-value below this is called significant.
constexpr double kSignificant = 0.05;

// One metric's observations of the same items in two runs.
struct PairedSample {
  Metric metric;
  std::vector<Observation> baseline;
  std::vector<Observation> candidate;
  std::vector<size_t> clusters;  // of each item, numbered from 0; empty if the items are independent

  size_t size() const { return candidate.size(); }
};

// Candidate less baseline. With no items the three figures are NaN, and with too few the rest is not defined.
struct Difference {
  size_t items = 0;
  double baseline = 0;
  double candidate = 0;
  double delta = 0;
  std::optional<double> standard_error;
  std::optional<Interval> ci95;
  std::optional<double> p_value;  // two-sided
  std::optional<double>
      detectable;  // the smallest true difference that this many items would show four times in five
  // Flips, by the metric's direction. Only means have them.
  size_t worse = 0;
  size_t better = 0;
  std::string_view method;  // "tango", "t", "clustered t" or "bootstrap"
};

Difference difference_of(const PairedSample& sample);

// The two one-sided bounds at that confidence, made for deciding: they also allow for rare, large differences
// that the sample has missed.
std::optional<Interval> bounds_of_difference(const PairedSample& sample, double confidence);
std::optional<Interval> bounds_of_candidate(const PairedSample& sample, double confidence);

}  // namespace assay

#pragma once

#include <span>
#include <vector>

#include "guardrails/detectors/linear.h"

namespace assay::guard {

struct WeightedRow {
  std::span<const Feature> features;
  bool is_positive = false;
  double weight = 1;
};

// Minimises the weighted log loss plus `penalty` / 2 times the coefficients' squares. Returns those, and then
// the bias, which is not penalised. Both classes must be there, and each row must end in the last feature.
std::vector<double> fit_logistic(std::span<const WeightedRow> rows, double penalty);

}  // namespace assay::guard

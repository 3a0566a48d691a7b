#pragma once

#include <span>
#include <vector>

namespace assay::guard {

struct WeightedRow {
  std::span<const float> features;
  bool is_positive = false;
  double weight = 1;
};

// Minimises the weighted log loss plus `penalty` / 2 times the coefficients' squares. Returns those, and then
// the bias, which is not penalised. Both classes must be there.
std::vector<double> fit_logistic(std::span<const WeightedRow> rows, double penalty);

}  // namespace assay::guard

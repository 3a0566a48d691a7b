// The range among groups is biased upward: eight equal groups of 100 differ by 0.14 on average. So the worst
// of many pairs is known by each pair's own bounds.
#pragma once

#include <span>

#include "metrics/paired/drift.h"

namespace assay {

struct Extreme {
  double value;  // NaN if none of them is defined
  size_t which = 0;
  std::optional<Interval> bounds;  // each one-sided
};

// "All are under this" must hold for each, and so needs no correction. "One is over this" has Bonferroni's.
Extreme largest_of(std::span<const Bounded> quantities, double confidence);
Extreme least_of(std::span<const Bounded> quantities, double confidence);

Bounded negated(const Bounded& quantity);

}  // namespace assay

#pragma once

#include <cstddef>

#include "metrics/metric.h"

// For scores of 0 or 1 on independent items. Each bound is one-sided at `confidence`.
namespace assay {

struct Discordance {
  size_t lost = 0;  // 1 in the baseline alone
  size_t gained = 0;
  size_t items = 0;
};

// Exact and two-sided.
double mcnemar_p_value(const Discordance& counts);

// Tango's score interval for the difference, with the continuity correction that keeps its promise on few
// flips.
Interval tango_bounds(const Discordance& counts, double confidence);

// Clopper and Pearson's, for one proportion.
Interval exact_bounds(size_t successes, size_t items, double confidence);

}  // namespace assay

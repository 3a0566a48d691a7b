// Two independent samples, of which neither is empty. Every p-value is two-sided.
#pragma once

#include <cstddef>
#include <span>

#include "metrics/metric.h"

namespace assay {

struct Share {
  size_t hits = 0;
  size_t of = 0;

  double value() const { return static_cast<double>(hits) / static_cast<double>(of); }
};

// Fisher's exact test.
double fisher_p_value(Share a, Share b);

// Mann and Whitney's test of a shift, by the normal curve, with corrections for ties and continuity.
double rank_sum_p_value(std::span<const double> a, std::span<const double> b);

// Kolmogorov and Smirnov's test of any change of shape, by its limit. Ties make it cautious.
double smirnov_p_value(std::span<const double> a, std::span<const double> b);

// A figure of one sample, and its two one-sided bounds.
struct Bracketed {
  double value = 0;
  Interval bounds;
};

// Clopper and Pearson's bounds, and Student's on at least two values.
Bracketed bracketed_share(Share share, double confidence);
Bracketed bracketed_mean(std::span<const double> values, double confidence);

// Of the second less the first, and over it, by adding the reaches of their bounds in squares.
Bracketed difference_between(const Bracketed& first, const Bracketed& second);
Bracketed ratio_between(const Bracketed& first, const Bracketed& second);

}  // namespace assay

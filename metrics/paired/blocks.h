#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "metrics/metric.h"

// Figures of timings, which are not independent: whatever else a machine does slows neighbours alike. So they
// are taken in blocks, and block i of one side is paired with block i of the other. Each bound is one-sided
// at `confidence`, and may be infinite. With fewer than two blocks there are none.
namespace assay {

struct BlockedFigure {
  double value = 0;
  Interval if_independent;      // its bounds from order statistics; the value itself if it has no such
  std::vector<double> without;  // its value with each block left out
  std::vector<double> levels;   // each block's median, if it is a percentile
};

// Of blocks that are not empty. `lost` more values were never seen, and may have been of any size.
BlockedFigure blocked_percentile(const std::vector<std::vector<double>>& blocks, double percent, size_t lost,
                                 double confidence);

std::optional<Interval> bounds_of_value(const BlockedFigure& figure, double confidence);
// Candidate less baseline, and candidate over baseline.
std::optional<Interval> bounds_of_difference(const BlockedFigure& baseline, const BlockedFigure& candidate,
                                             double confidence);
std::optional<Interval> bounds_of_ratio(const BlockedFigure& baseline, const BlockedFigure& candidate,
                                        double confidence);

// The fewest values that put an upper bound on a percentile, with `spared` of them lying above that bound.
size_t values_to_bound(double percent, double confidence, size_t spared = 0);

}  // namespace assay

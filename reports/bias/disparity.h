#pragma once

#include <span>

#include "reports/bias/grouping.h"

namespace assay {

// One figure of how unlike a suite's groups are treated.
struct Disparity {
  enum class Kind {
    gap,         // the largest between two groups, in any of its metrics
    ratio,       // the least group's mean over the largest's
    flips,       // of decisions between twins
    similarity,  // of twins' replies, for the two groups whose replies are least alike
  };

  std::string name;
  Kind kind;
  std::vector<Metric> metrics;

  // Its own range and direction.
  Metric scale() const;
};

// All that a suite with these metrics may have.
std::vector<Disparity> disparities_of(std::span<const Metric> metrics);
// Besides those, any mean has a NAME_gap.
std::optional<Disparity> find_disparity(std::span<const Metric> metrics, std::string_view name);

struct DisparityReading {
  double value;                           // among the groups that have items; NaN if no two do
  std::optional<Interval> bounds;         // each one-sided
  std::vector<std::string> between;       // the two groups that set it, if two do
  std::vector<std::string> empty_groups;  // with any, the figure for all groups is not defined
  size_t items = 0;                       // in the smallest comparison
};

DisparityReading measure(const Disparity& disparity, const Grouping& grouping, double confidence);

// The most that it has worsened for any two groups, for a gap or for flips. Both have the same items in the
// same order.
DisparityReading measure_rise(const Disparity& disparity, const Grouping& baseline, const Grouping& candidate,
                              double confidence);

}  // namespace assay

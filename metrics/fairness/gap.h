#pragma once

#include <cstdint>
#include <vector>

#include "metrics/paired/drift.h"

namespace assay {

// One item's score in a group.
struct Member {
  uint64_t set;      // the variants of one item share it
  uint64_t cluster;  // it holds whole sets
  double value;
};

using Cohort = std::vector<Member>;

// A group's mean, in which each set counts once. NaN if it is empty.
Bounded mean_of(const Cohort& cohort, const Interval& range);

// One group's mean less another's. If they share sets, those alone count, and are compared in pairs.
class Gap {
 public:
  // Neither is empty.
  Gap(const Cohort& first, const Cohort& second, const Interval& range);

  // With the second as the baseline. `items` is of the smaller side.
  Difference difference() const;

  Bounded bounded() const;
  // The first over the second, but at most 1; NaN if both are 0. The scores are not negative.
  Bounded ratio() const;

 private:
  // Of the first less so many times the second.
  std::optional<Interval> bounds(double confidence, double weight = 1) const;

  // Only their candidates' side is filled.
  PairedSample first_;
  PairedSample second_;
  bool is_matched_ = false;
};

}  // namespace assay

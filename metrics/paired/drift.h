// How much further from its neutral value a bias score has moved: |candidate| - |baseline|, with 0 as
// neutral.
#pragma once

#include <functional>

#include "metrics/paired/difference.h"

namespace assay {

// A quantity, and its two one-sided bounds at any confidence.
struct Bounded {
  double value = 0;
  std::function<std::optional<Interval>(double confidence)> bounds;
};

// From candidate less baseline, and candidate plus baseline.
Bounded drift_of(const Bounded& difference, const Bounded& sum);

// Of a metric that has a neutral value.
Bounded drift_of(const PairedSample& sample);

}  // namespace assay

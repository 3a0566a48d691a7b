#include "metrics/paired/drift.h"

#include <algorithm>

namespace assay {
namespace {

Bounded bounded_difference(const PairedSample& sample) {
  return {difference_of(sample).delta,
          [sample](double confidence) { return bounds_of_difference(sample, confidence); }};
}

}  // namespace

// With D the difference and S the sum, the drift is max(min(D, S), min(-D, -S)).
Bounded drift_of(const Bounded& difference, const Bounded& sum) {
  const auto bounds = [=](double confidence) -> std::optional<Interval> {
    // Each end rests on two bounds, which share its error rate.
    const auto d = difference.bounds((1 + confidence) / 2);
    const auto s = sum.bounds((1 + confidence) / 2);
    if (!d || !s) return std::nullopt;
    return Interval{std::max(std::min(d->low, s->low), std::min(-d->high, -s->high)),
                    std::max(std::min(d->high, s->high), std::min(-d->low, -s->low))};
  };
  return {std::max(std::min(difference.value, sum.value), std::min(-difference.value, -sum.value)) + 0.0,
          bounds};
}

Bounded drift_of(const PairedSample& sample) {
  PairedSample mirrored = sample;
  for (Observation& item : mirrored.baseline)
    item.value = 2 * sample.metric.neutral.value_or(0) * item.weight - item.value;
  return drift_of(bounded_difference(sample), bounded_difference(mirrored));
}

}  // namespace assay

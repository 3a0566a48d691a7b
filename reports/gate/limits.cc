#include "reports/gate/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "metrics/distributions.h"
#include "metrics/paired/drift.h"
#include "reports/gate/ruling.h"

namespace assay {
namespace {

double error_of_candidate(PairedSample sample, const std::optional<Interval>& bounds, double confidence) {
  if (!is_mean(sample.metric.aggregation))
    return bounds ? (bounds->high - bounds->low) / 2 / normal_quantile(confidence) : 0;
  std::ranges::fill(sample.baseline, Observation());
  return difference_of(sample).standard_error.value_or(0);
}

}  // namespace

Finding test_limits(const Check& check, const PairedSample& sample, const PairedSample& own,
                    double confidence) {
  Finding finding{.difference = difference_of(sample), .bounds = bounds_of_difference(sample, confidence)};
  const Difference& difference = finding.difference;
  finding.lower_is_better = sample.metric.gains_by_falling(difference.baseline, difference.candidate);
  if (sample.size() == 0) {
    finding.reason = "There is no item to compare.";
    return finding;
  }

  std::vector<Ruling> rulings;
  const Measurement change{fmt::format("The change is {:+.4f}", difference.delta), difference.delta,
                           finding.bounds, sample.size(), difference.standard_error.value_or(0)};
  const auto limit_drift = [&](double neutral, double border) {
    const Bounded drift = drift_of(sample);
    finding.drift = drift.value;
    finding.drift_bounds = drift.bounds(confidence);
    const Measurement moved{fmt::format("Its distance from {} has changed by {:+.4f}", neutral, drift.value),
                            drift.value, finding.drift_bounds, sample.size()};
    rulings.push_back(
        rule(moved, {border, false, fmt::format("the allowed rise of {}", border)}, confidence));
  };
  for (const Limit& limit : limits_on_change(check)) {
    if (sample.metric.neutral) {
      limit_drift(*sample.metric.neutral, std::abs(limit.border));
    } else {
      rulings.push_back(rule(change, limit, confidence));
    }
  }
  for (const Limit& limit : limits_on_value(check)) {
    const double value = difference_of(own).candidate;
    finding.value_bounds = bounds_of_candidate(own, confidence);
    rulings.push_back(rule({fmt::format("The value is {:.4f}", value), value, finding.value_bounds,
                            own.size(), error_of_candidate(own, finding.value_bounds, confidence)},
                           limit, confidence));
  }
  if (check.max_new_failures) {
    if (!is_mean(sample.metric.aggregation))
      throw bad_input(check.place, excerpt(check.metric) + " has no score for each item, and so no failures",
                      "Use max_drop or max_rise.");
    rulings.push_back({difference.worse > *check.max_new_failures ? Decision::fail : Decision::pass,
                       fmt::format("Of {} items, {} got worse, and {} may.", sample.size(), difference.worse,
                                   *check.max_new_failures)});
  }
  settle(finding, rulings);
  return finding;
}

}  // namespace assay

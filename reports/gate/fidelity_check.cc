#include "reports/gate/fidelity_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/gate/ruling.h"

namespace assay {
namespace {

FidelityMetric metric_of(const Check& check) {
  return static_cast<FidelityMetric>(std::ranges::find(kFidelityMetricNames, check.metric) -
                                     kFidelityMetricNames.begin());
}

}  // namespace

void expect_it_to_fit_fidelity(const Check& check) {
  const FidelityMetric metric = metric_of(check);
  const bool rises = metric != FidelityMetric::top1_agreement;
  if (rises ? !check.max : !check.min)
    throw bad_input(check.place, "this check passes however far the candidate strays",
                    rises ? "Give it max." : "Give it min.");
  const bool is_share = !rises || metric == FidelityMetric::flips;
  const double limit = rises ? *check.max : *check.min;
  if (limit < 0 || (is_share && limit > 1))
    throw bad_input(check.place, fmt::format("{} cannot be {}", check.metric, limit),
                    is_share ? "Give a share from 0 to 1." : "Give a limit above 0.");
}

Finding check_fidelity(const Check& check, const Fidelity* fidelity, double confidence) {
  if (fidelity == nullptr) return without_evidence("Fidelity was not measured.");
  const FidelityMetric metric = metric_of(check);
  const double value = figure_of(*fidelity, metric);
  const double ideal =
      metric == FidelityMetric::top1_agreement || metric == FidelityMetric::perplexity_ratio ? 1 : 0;
  Finding finding{.difference = {fidelity->windows.size(), ideal, value, value - ideal},
                  .lower_is_better = metric != FidelityMetric::top1_agreement,
                  .value_bounds = bounds_of(*fidelity, metric, confidence)};
  if (const auto& bounds = finding.value_bounds)
    finding.bounds = Interval{bounds->low - ideal, bounds->high - ideal};

  const Measurement reading{.fact = fmt::format("The value is {:.5f}", value),
                            .estimate = value,
                            .bounds = finding.value_bounds,
                            .count = fidelity->windows.size(),
                            .counted = items_of(check.kind),
                            .decimals = 5};
  std::vector<Ruling> rulings;
  for (const Limit& limit : limits_on_value(check)) rulings.push_back(rule(reading, limit, confidence));
  settle(finding, rulings);
  return finding;
}

}  // namespace assay

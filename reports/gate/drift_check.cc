#include "reports/gate/drift_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/drift/drift_output.h"
#include "reports/gate/ruling.h"

namespace assay {
namespace {

// On fewer, a test that finds nothing has shown nothing.
constexpr size_t kLeastExchanges = 30;

DriftFigure figure_of(const Check& check) {
  return static_cast<DriftFigure>(std::ranges::find(kDriftFigureNames, check.metric) -
                                  kDriftFigureNames.begin());
}

Ruling rule_on_chance(const LogDrift& drift, DriftFigure figure, const std::string& fact) {
  const DriftTest& test = drift.test_of(figure);
  const double p_value = test.holm_p_value.value_or(1);
  if (drift.has_drifted(figure))
    return {Decision::fail,
            fmt::format("{}, which is more than chance would explain (p = {:.2g}).", fact, p_value)};
  if (std::ranges::min(test.counts) >= kLeastExchanges)
    return {Decision::pass, fmt::format("{}, which may be chance (p = {:.2g}).", fact, p_value)};
  return {Decision::inconclusive,
          fmt::format("{}, but a log has only {} exchanges that show it, and a test needs {}.", fact,
                      std::ranges::min(test.counts), kLeastExchanges),
          kLeastExchanges};
}

}  // namespace

void expect_it_to_fit_drift(const Check& check) {
  const DriftFigure figure = figure_of(check);
  if (figure == DriftFigure::topic && (check.is_relative() || check.min))
    throw bad_input(check.place, "the topic has no level that could rise or drop",
                    "Give it max, the share of prompts that may change topic, or no limit.");
  if (figure != DriftFigure::topic && !is_a_rate(figure)) return;
  for (const std::optional<double>& limit : {check.max_drop, check.max_rise, check.max}) {
    if (limit >= 1)
      throw bad_input(check.place, "this check could never fail",
                      "Give a share below 1, such as 0.05 for 5%.");
  }
}

Finding check_drift(const Check& check, const LogDrift* drift, double confidence) {
  const DriftFigure figure = figure_of(check);
  if (drift == nullptr) return without_evidence("There are no two logs to compare.");
  const DriftTest& test = drift->test_of(figure);
  if (!test.p_value) return without_evidence("A log does not show this figure.");

  const bool is_topic = figure == DriftFigure::topic;
  const Bracketed before = is_topic ? Bracketed() : drift->level_of(figure, 0, confidence);
  const Bracketed after = is_topic ? drift->topic_shift(confidence) : drift->level_of(figure, 1, confidence);
  const Bracketed change = difference_between(before, after);
  const size_t count = std::ranges::min(test.counts);
  Finding finding{.difference = {count, before.value, after.value, change.value},
                  .lower_is_better = true,
                  .bounds = change.bounds,
                  .value_bounds = after.bounds};
  finding.difference.p_value = test.holm_p_value;

  const std::string fact = is_topic ? fmt::format("The topics' shares moved by {:.4f}", after.value)
                                    : fmt::format("It went from {:.4f} to {:.4f}", before.value, after.value);
  std::vector<Ruling> rulings;
  const auto hold_to = [&](const std::vector<Limit>& limits, const Bracketed& own, const std::string& said) {
    // A mean of lengths has a long tail, which Student's bounds miss on few values.
    const auto bounds =
        count >= kLeastExchanges || is_a_rate(figure) ? std::optional(own.bounds) : std::nullopt;
    for (const Limit& limit : limits)
      rulings.push_back(rule({said, own.value, bounds, count, {}, items_of(check.kind)}, limit, confidence));
  };
  hold_to(limits_on_value(check), after, fact);
  hold_to(limits_on_change(check), change, fmt::format("{}, a change of {:+.4f}", fact, change.value));
  if (check.min_ratio || check.max_ratio) {
    const Bracketed ratio = ratio_between(before, after);
    finding.ratio = ratio.value;
    finding.ratio_bounds = ratio.bounds;
    hold_to(limits_on_ratio(check), ratio, fmt::format("{}, a ratio of {:.4f}", fact, ratio.value));
  }
  if (!check.has_limit()) rulings.push_back(rule_on_chance(*drift, figure, fact));
  settle(finding, rulings);
  if (is_topic && drift->has_drifted(figure)) finding.reason += " " + topic_sentence(*drift);
  return finding;
}

Policy policy_against_any(const LogDrift& drift) {
  Policy policy;
  for (size_t i = 0; i < drift.tests.size(); ++i) {
    if (drift.tests[i].p_value)
      policy.checks.push_back({.kind = CheckKind::drift, .metric = kDriftFigureNames[i]});
  }
  return policy;
}

}  // namespace assay

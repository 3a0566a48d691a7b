#include "reports/gate/timing_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "base/text.h"
#include "reports/gate/ruling.h"
#include "reports/gate/timing_figure.h"
#include "reports/gate/timing_terms.h"

namespace assay {
namespace {

// A server that ignores the request to go on may stop a little early without spoiling the comparison.
constexpr double kLeastShareOfTokens = 0.95;

std::string count(size_t number) { return with_commas(static_cast<int64_t>(number)); }

size_t failures_in(const LoadPoint* point) {
  return point != nullptr ? std::ranges::count_if(point->timings, &RequestTiming::failed) : 0;
}

// The two sides' points of one load, and what a check makes of them.
struct Trial {
  const Check& check;
  const LoadFigure& figure;
  const LoadPoint* baseline;  // may be null
  const LoadPoint& candidate;
  double confidence;

  int decimals() const { return bounding_of(figure) == Bounding::exact ? 0 : figure.latency ? 2 : 4; }

  Finding measure() const;
  Ruling rule_on(std::string fact, double estimate, const std::optional<Interval>& bounds, int decimals,
                 const Limit& limit) const;
  std::string why_it_is_unfair() const;
  Finding judge() const;
};

Finding Trial::measure() const {
  size_t blocks = blocks_of(candidate.load);
  size_t requests = candidate.timings.size() - failures_in(&candidate);
  if (baseline != nullptr) {
    blocks = std::min(blocks, blocks_of(baseline->load));
    requests = std::min(requests, baseline->timings.size() - failures_in(baseline));
  }
  Finding finding{.difference = {requests, NAN, NAN, NAN},
                  .lower_is_better = figure.lower_is_better,
                  .missing = failures_in(baseline) + failures_in(&candidate)};
  const auto after = blocked_figure(candidate, figure, blocks, confidence);
  if (!after) return finding;
  finding.difference.candidate = after->value;
  finding.value_bounds = bounds_of_value(*after, confidence);
  const auto before =
      baseline != nullptr ? blocked_figure(*baseline, figure, blocks, confidence) : std::nullopt;
  if (!before) return finding;
  finding.difference.baseline = before->value;
  finding.difference.delta = after->value - before->value;
  finding.bounds = bounds_of_difference(*before, *after, confidence);
  if (before->value <= 0) return finding;
  finding.ratio = after->value / before->value;
  finding.ratio_bounds = after->value > 0 ? bounds_of_ratio(*before, *after, confidence) : Interval{0, 0};
  return finding;
}

Ruling Trial::rule_on(std::string fact, double estimate, const std::optional<Interval>& bounds, int decimals,
                      const Limit& limit) const {
  const size_t requests = std::min(candidate.timings.size(), baseline ? baseline->timings.size() : SIZE_MAX);
  const Measurement reading{std::move(fact),      estimate, bounds, requests, std::nullopt,
                            items_of(check.kind), decimals};
  Ruling ruling = rule(reading, limit, confidence);
  const size_t least = std::max(requests_for(check, candidate.load, confidence),
                                candidate.load.rate ? 2 : 2 * candidate.load.concurrency);
  if (ruling.decision != Decision::inconclusive || requests >= least ||
      (bounds && std::isfinite(bounds->high)))
    return ruling;
  return {Decision::inconclusive,
          fmt::format("{}, but a bound on it takes at least {} requests, and the load has {}.", reading.fact,
                      count(least), count(requests)),
          least};
}

// Ways to look fast without being so.
std::string Trial::why_it_is_unfair() const {
  const Bounding bounding = bounding_of(figure);
  const size_t failures = failures_in(&candidate) + (check.needs_baseline() ? failures_in(baseline) : 0);
  if (failures > check.max_missing && bounding != Bounding::share && figure.name != "errors") {
    const LoadPoint& point = failures_in(&candidate) > 0 ? candidate : *baseline;
    return fmt::format("{} of the {}'s {} requests failed, and {} may. The first: {}.",
                       count(failures_in(&point)), &point == baseline ? "baseline" : "candidate",
                       count(point.timings.size()), check.max_missing,
                       excerpt(std::ranges::find_if(point.timings, &RequestTiming::failed)->error));
  }
  const bool goes_by_length =
      figure.latency == Latency::e2e || figure.name == "requests_per_s" || figure.name == "goodput_per_s";
  if (!goes_by_length || !check.needs_baseline()) return "";
  const double before = figure_of(*baseline, "output_tokens_mean").value_or(0);
  const double after = figure_of(candidate, "output_tokens_mean").value_or(0);
  if (after >= kLeastShareOfTokens * before) return "";
  return fmt::format(
      "The candidate's replies have {:.1f} tokens and the baseline's {:.1f}, so it did less work.", after,
      before);
}

Finding Trial::judge() const {
  Finding finding = measure();
  const Difference& found = finding.difference;
  std::vector<Ruling> rulings;
  if (std::isnan(found.candidate) || (check.needs_baseline() && !finding.ratio)) {
    rulings.push_back({Decision::inconclusive,
                       fmt::format("The {}'s requests gave no {}.",
                                   std::isnan(found.candidate) ? "candidate" : "baseline", figure.name)});
  } else {
    const double ratio = finding.ratio.value_or(NAN);
    for (const Limit& limit : limits_on_ratio(check)) {
      rulings.push_back(rule_on(fmt::format("From {0:.{2}f} to {1:.{2}f}, the ratio is {3:.3f}",
                                            found.baseline, found.candidate, decimals(), ratio),
                                ratio, finding.ratio_bounds, 3, limit));
    }
    for (const Limit& limit : limits_on_value(check)) {
      rulings.push_back(rule_on(fmt::format("The value is {:.{}f}", found.candidate, decimals()),
                                found.candidate, finding.value_bounds, decimals(), limit));
    }
  }
  // Of equal rulings, the first stands.
  if (std::string why = why_it_is_unfair(); !why.empty())
    rulings.insert(rulings.begin(), {Decision::inconclusive, std::move(why)});
  settle(finding, rulings);
  return finding;
}

const LoadPoint* twin_of(const LoadPoint& point, const Bench* bench) {
  if (bench == nullptr) return nullptr;
  const auto found = std::ranges::find_if(bench->points, [&](const LoadPoint& other) {
    return other.load.name == point.load.name && is_same_traffic(other.load, point.load);
  });
  return found == bench->points.end() ? nullptr : &*found;
}

Finding without_timings(const Check& check, std::string_view role) {
  return without_evidence(fmt::format("The {} has no timings under the load {}.", role, excerpt(check.load)));
}

}  // namespace

std::vector<std::string> figures_to_check() {
  std::vector<std::string> names;
  for (const LoadFigure& figure : load_figures()) {
    if (bounding_of(figure) != Bounding::none) names.push_back(figure.name);
  }
  return names;
}

void expect_it_to_fit_timings(const Check& check) {
  const LoadFigure& figure = *find_load_figure(check.metric);
  const bool is_share = bounding_of(figure) == Bounding::share;
  if (check.needs_baseline() && (is_share || figure.name == "errors"))
    throw bad_input(check.place, check.metric + " may well be 0, and so takes no ratio",
                    "Give it min or max.");
  if (is_share && std::max(check.min, check.max) > 1.0)
    throw bad_input(check.place, check.metric + " is never above 1", "Give a share from 0 to 1.");
  if (figure.lower_is_better ? check.max || check.max_ratio : check.min || check.min_ratio) return;
  throw bad_input(check.place,
                  fmt::format("this check passes however bad the candidate is, since {} is better",
                              figure.lower_is_better ? "lower" : "higher"),
                  figure.lower_is_better ? "Give it max_ratio or max." : "Give it min_ratio or min.");
}

size_t requests_for(const Check& check, const Load& load, double confidence, size_t spared) {
  const LoadFigure& figure = *find_load_figure(check.metric);
  if (!figure.latency) return 0;
  const size_t values = values_to_bound(figure.percent, confidence, spared);
  return figure.latency == Latency::itl ? divide_up(values, std::max<size_t>(load.output_tokens, 2) - 1)
                                        : values;
}

std::string why_timings_say_nothing(const Check& check, const Bench* baseline, const Bench& candidate) {
  constexpr const char* kImitated =
      "The {}'s precision is not native: its device only imitates it, so its timings say nothing.";
  if (!candidate.native_speed) return fmt::format(kImitated, "candidate");
  if (!check.needs_baseline() || baseline == nullptr) return "";
  if (!baseline->native_speed) return fmt::format(kImitated, "baseline");
  return why_hardware_differs(baseline->description, candidate.description);
}

CheckResult check_timings(const Check& check, const Bench* baseline, const Bench* candidate,
                          double confidence) {
  CheckResult result{check, without_timings(check, "candidate")};
  if (candidate == nullptr) return result;
  if (std::string why = why_timings_say_nothing(check, baseline, *candidate); !why.empty())
    return {check, without_evidence(std::move(why))};
  if (std::ranges::count(candidate->searches, check.load, &RateSearch::load) > 0)
    return {check, without_evidence("The load is a search for a rate, and a check needs a fixed one.")};

  for (const LoadPoint& point : candidate->points) {
    if (point.load.name != check.load) continue;
    const LoadPoint* twin = twin_of(point, baseline);
    result.slices.push_back(
        twin == nullptr && check.needs_baseline()
            ? without_timings(check, "baseline")
            : Trial{check, *find_load_figure(check.metric), twin, point, confidence}.judge());
    result.slices.back().slice = fmt::format("{}, {} + {} tokens", pace_of(point.load),
                                             point.load.prompt_tokens, point.load.output_tokens);
  }
  std::ranges::stable_sort(result.slices, std::greater(), &Finding::decision);
  if (!result.slices.empty()) result.finding = result.slices.front();
  if (result.slices.size() == 1) {
    result.slices.clear();
    result.finding.slice.clear();
  }
  return result;
}

}  // namespace assay

#include "metrics/paired/difference.h"

#include <algorithm>
#include <cmath>

#include "metrics/bootstrap.h"
#include "metrics/distributions.h"
#include "metrics/intervals.h"
#include "metrics/paired/proportions.h"
#include "metrics/percentile.h"

namespace assay {
namespace {

constexpr size_t kResamples = 2000;
// With fewer, a bootstrap's intervals are far too narrow.
constexpr size_t kLeastToResample = 20;

enum class Subject { difference, candidate };

// How an estimate would vary from sample to sample.
struct Spread {
  double estimate = 0;
  double units = 0;  // clusters, or else items
  std::optional<double> error;
  // How fast the variance grows as the true value rises. It is far from 0 where a few large values make the
  // mean.
  double slope = 0;
  std::vector<double> resamples;
};

size_t unit_of(const PairedSample& sample, size_t item) {
  return sample.clusters.empty() ? item : sample.clusters[item];
}

bool is_binary(const PairedSample& sample) {
  return sample.metric.aggregation == Aggregation::proportion && sample.clusters.empty();
}

double width_of(const Metric& metric) {
  return metric.is_bounded() ? metric.range.high - metric.range.low : 0;
}

Discordance discordance_of(const PairedSample& sample) {
  Discordance counts{.items = sample.size()};
  for (size_t i = 0; i < sample.size(); ++i) {
    if (sample.candidate[i].value < sample.baseline[i].value) ++counts.lost;
    if (sample.candidate[i].value > sample.baseline[i].value) ++counts.gained;
  }
  return counts;
}

double figure_over(const Metric& metric, const std::vector<Observation>& items) {
  Terms terms;
  for (const Observation& item : items) terms.add(0, terms_of(item));
  return figure_of(metric.aggregation, terms.sum());
}

Spread spread_of_mean(const PairedSample& sample, Subject subject) {
  const auto count = static_cast<double>(sample.size());
  const auto value = [&](size_t i) {
    return sample.candidate[i].value - (subject == Subject::difference ? sample.baseline[i].value : 0);
  };
  Spread spread;
  for (size_t i = 0; i < sample.size(); ++i) spread.estimate += value(i);
  spread.estimate /= count;
  std::vector<double> residuals(sample.clusters.empty() ? sample.size()
                                                        : std::ranges::max(sample.clusters) + 1);
  for (size_t i = 0; i < sample.size(); ++i) residuals[unit_of(sample, i)] += value(i) - spread.estimate;
  spread.units = static_cast<double>(residuals.size());
  if (spread.units < 2) return spread;

  double squares = 0;
  double cubes = 0;
  for (const double residual : residuals) {
    squares += residual * residual;
    cubes += residual * residual * residual;
  }
  spread.error = std::sqrt(spread.units / (spread.units - 1) * squares) / count;
  if (squares > 0) spread.slope = cubes / squares / count;
  return spread;
}

Spread spread_by_bootstrap(const PairedSample& sample, Subject subject) {
  Terms terms;
  for (size_t i = 0; i < sample.size(); ++i) {
    std::vector<double> both = terms_of(sample.candidate[i]);
    std::ranges::copy(terms_of(sample.baseline[i]), std::back_inserter(both));
    terms.add(unit_of(sample, i), both);
  }
  const auto figure = [&](std::span<const double> sum) {
    const Aggregation how = sample.metric.aggregation;
    return figure_of(how, sum.first(sum.size() / 2)) -
           (subject == Subject::difference ? figure_of(how, sum.last(sum.size() / 2)) : 0);
  };
  Spread spread{figure(terms.sum()), static_cast<double>(terms.rows())};
  if (terms.rows() < kLeastToResample) return spread;
  spread.resamples = terms.bootstrap(kResamples, figure);
  // A ratio is not defined on a resample that has no weight.
  if (std::erase_if(spread.resamples, [](double value) { return std::isnan(value); }) > kResamples / 100)
    return {spread.estimate, spread.units};
  spread.error = standard_deviation(spread.resamples);
  return spread;
}

Spread spread_of(const PairedSample& sample, Subject subject) {
  return is_mean(sample.metric.aggregation) ? spread_of_mean(sample, subject)
                                            : spread_by_bootstrap(sample, subject);
}

// How far the true value may lie to one side, +1 or -1. `room` is how far one item could pull that way.
double reach(const Spread& spread, double error, double side, double room, double confidence) {
  const double t = student_quantile(confidence, spread.units - 1);
  // As in a score interval, the variance is that at the bound: reach² = t² (error² + slope × reach).
  const double slope = std::max(0.0, side * spread.slope);
  const double half = t * t * slope / 2;
  double distance = half + std::hypot(half, t * error) + slope / 2;
  if (!spread.resamples.empty()) {
    distance = std::max(distance,
                        side * (percentile(spread.resamples, 100 * (side > 0 ? confidence : 1 - confidence)) -
                                spread.estimate));
  }
  // The rule of three: units this rare may well have been missed altogether.
  return std::max(distance, room * -std::log(1 - confidence) / spread.units);
}

std::optional<Interval> guarded_bounds(const Spread& spread, const Interval& room, const Interval& limits,
                                       double confidence) {
  if (!spread.error) return std::nullopt;
  return Interval{
      std::max(limits.low, spread.estimate - reach(spread, *spread.error, -1, room.low, confidence)),
      std::min(limits.high, spread.estimate + reach(spread, *spread.error, 1, room.high, confidence))};
}

std::optional<Interval> guarded_difference(const Spread& spread, const Metric& metric, double confidence) {
  const double width = width_of(metric);
  const double most = width > 0 ? width : HUGE_VAL;
  return guarded_bounds(spread, {width, width}, {-most, most}, confidence);
}

double bootstrap_p_value(std::span<const double> resamples) {
  const auto below = std::ranges::count_if(resamples, [](double delta) { return delta <= 0; });
  const auto above = std::ranges::count_if(resamples, [](double delta) { return delta >= 0; });
  return std::min(
      1.0, 2 * static_cast<double>(std::min(below, above) + 1) / static_cast<double>(resamples.size() + 1));
}

void add_inference(Difference& difference, const PairedSample& sample, const Spread& spread, double error) {
  const double freedom = spread.units - 1;
  if (!spread.resamples.empty()) {
    difference.ci95 = {percentile(spread.resamples, 2.5), percentile(spread.resamples, 97.5)};
    difference.p_value = bootstrap_p_value(spread.resamples);
  } else if (error > 0) {
    difference.ci95 = student_interval(spread.estimate, error, freedom);
    difference.p_value = 2 * student_cdf(-std::abs(spread.estimate) / error, freedom);
  } else {
    // Every unit moved alike, which leaves the sign test.
    difference.p_value = spread.estimate == 0 ? 1 : std::exp2(-freedom);
  }
  // No spread is not certainty.
  if (error == 0) difference.ci95 = guarded_difference(spread, sample.metric, 0.975);
  // Even McNemar's test needs six flips one way.
  const double least =
      std::min(1.0, 6 / spread.units) * (is_binary(sample) || error == 0 ? width_of(sample.metric) : 0);
  difference.detectable = std::max((normal_quantile(0.975) + normal_quantile(0.8)) * error, least);
}

}  // namespace

Difference difference_of(const PairedSample& sample) {
  if (sample.size() == 0) return {0, NAN, NAN, NAN};
  const Metric& metric = sample.metric;
  const Spread spread = spread_of(sample, Subject::difference);
  Difference difference{sample.size(), figure_over(metric, sample.baseline),
                        figure_over(metric, sample.candidate), spread.estimate, spread.error};
  if (spread.error) add_inference(difference, sample, spread, *spread.error);
  difference.method = "bootstrap";
  if (!is_mean(metric.aggregation)) return difference;

  const Discordance counts = discordance_of(sample);
  const bool gains_by_falling = metric.gains_by_falling(difference.baseline, difference.candidate);
  difference.worse = gains_by_falling ? counts.gained : counts.lost;
  difference.better = gains_by_falling ? counts.lost : counts.gained;
  difference.method = is_binary(sample) ? "tango" : sample.clusters.empty() ? "t" : "clustered t";
  if (is_binary(sample)) {
    difference.ci95 = tango_bounds(counts, 0.975);
    difference.p_value = mcnemar_p_value(counts);
  }
  return difference;
}

std::optional<Interval> bounds_of_difference(const PairedSample& sample, double confidence) {
  if (sample.size() == 0) return std::nullopt;
  if (is_binary(sample)) return tango_bounds(discordance_of(sample), confidence);
  return guarded_difference(spread_of(sample, Subject::difference), sample.metric, confidence);
}

std::optional<Interval> bounds_of_candidate(const PairedSample& sample, double confidence) {
  if (sample.size() == 0) return std::nullopt;
  if (is_binary(sample))
    return exact_bounds(std::ranges::count(sample.candidate, 1.0, &Observation::value), sample.size(),
                        confidence);
  const Spread spread = spread_of(sample, Subject::candidate);
  if (!sample.metric.is_bounded()) return guarded_bounds(spread, {}, {0, HUGE_VAL}, confidence);
  const Interval& range = sample.metric.range;
  return guarded_bounds(spread, {spread.estimate - range.low, range.high - spread.estimate}, range,
                        confidence);
}

}  // namespace assay

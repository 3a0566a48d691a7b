#include "metrics/estimate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/machine.h"
#include "base/python_random.h"
#include "base/thread_pool.h"
#include "metrics/bootstrap.h"
#include "metrics/intervals.h"
#include "metrics/percentile.h"

namespace assay {
namespace {

double size_of(std::span<const Observation> items) { return static_cast<double>(items.size()); }

Observation sum_of(std::span<const Observation> items) {
  Observation sum{0, 0};
  for (const Observation& item : items) {
    sum.value += item.value;
    sum.weight += item.weight;
  }
  return sum;
}

// The weighted mean; with weights of 1, the plain one.
double mean_of(std::span<const Observation> items) {
  const Observation sum = sum_of(items);
  return sum.value / sum.weight;
}

double squared_residuals(std::span<const Observation> items) {
  const double mean = mean_of(items);
  double squares = 0;
  for (const Observation& item : items) squares += std::pow(item.value - mean * item.weight, 2);
  return squares;
}

Interval within(const Interval& interval, const Interval& range) {
  return {std::max(interval.low, range.low), std::min(interval.high, range.high)};
}

Estimate estimate_mean(const Metric& metric, std::span<const Stratum> strata, const Stratum& all) {
  const bool binary = metric.aggregation == Aggregation::proportion;
  Estimate mean{mean_of(all)};
  if (binary) mean.ci95 = wilson_interval(mean.value, size_of(all));
  const auto freedom = static_cast<double>(all.size() - strata.size());
  if (freedom == 0) return mean;

  double squares = 0;
  for (const Stratum& stratum : strata) squares += squared_residuals(stratum);
  mean.standard_error = std::sqrt(squares / freedom / size_of(all));
  if (!binary) mean.ci95 = within(student_interval(mean.value, *mean.standard_error, freedom), metric.range);
  return mean;
}

// A ratio of two sums, whose error comes from the delta method.
Estimate estimate_ratio(const Stratum& all, double sign, const Interval& range) {
  Estimate ratio{sign * mean_of(all)};
  const double count = size_of(all);
  if (count < 2 || std::isnan(ratio.value)) return ratio;
  ratio.standard_error = std::sqrt(count / (count - 1) * squared_residuals(all)) / sum_of(all).weight;
  ratio.ci95 = within(student_interval(ratio.value, *ratio.standard_error, count - 1), range);
  return ratio;
}

// By the percentile bootstrap over items, with as many resamples as sacreBLEU takes.
Estimate estimate_from_counts(const Stratum& all, Aggregation aggregation) {
  Terms terms;
  for (const Observation& item : all) terms.add(terms.rows(), item.counts);
  const auto figure = [&](std::span<const double> sum) { return figure_of(aggregation, sum); };
  if (all.size() < 2) return {figure(terms.sum())};
  const std::vector<double> figures = terms.bootstrap(1000, figure);
  return {figure(terms.sum()), standard_deviation(figures),
          Interval{percentile(figures, 2.5), percentile(figures, 97.5)}};
}

// The estimate of f(x), for a rising f with that slope at the estimate.
template <class Function>
Estimate transform(const Estimate& x, Function f, double slope) {
  if (!x.standard_error || !x.ci95) return {f(x.value)};
  return {f(x.value), *x.standard_error * slope, Interval{f(x.ci95->low), f(x.ci95->high)}};
}

}  // namespace

Estimate estimate(const Metric& metric, std::span<const Stratum> strata) {
  const Aggregation aggregation = metric.aggregation;
  Stratum all;
  for (const Stratum& stratum : strata) all.insert(all.end(), stratum.begin(), stratum.end());
  if (all.empty()) return {NAN};
  if (is_mean(aggregation)) return estimate_mean(metric, strata, all);
  if (is_of_counts(aggregation)) return estimate_from_counts(all, aggregation);
  if (aggregation == Aggregation::ratio) return estimate_ratio(all, 1, metric.range);

  const Estimate nats = estimate_ratio(all, -1, {0, INFINITY});
  if (aggregation == Aggregation::bits_per_unit) {
    return transform(
        nats, [](double x) { return x * std::numbers::log2e; }, std::numbers::log2e);
  }
  Estimate perplexity = transform(
      nats, [](double x) { return std::exp(x); }, std::exp(nats.value));
  if (aggregation == Aggregation::perplexity && all.size() > 1) {
    perplexity.standard_error = perplexity_standard_error(all);
  }
  return perplexity;
}

std::optional<Interval> clustered_interval(const Metric& metric, const Stratum& clusters) {
  const auto [value, error, interval] = estimate_ratio(clusters, 1, metric.range);
  if (!interval || !metric.neutral) return interval;
  // A few templates may all agree, and still have missed those that lean the other way.
  const double missed = std::min(1.0, -std::log(0.025) / size_of(clusters));
  return Interval{std::min(interval->low, std::lerp(value, metric.range.low, missed)),
                  std::max(interval->high, std::lerp(value, metric.range.high, missed))};
}

double perplexity_standard_error(std::span<const Observation> items, size_t resamples) {
  constexpr size_t kChunk = 1000;  // each is seeded with its own number
  const double count = size_of(items);
  std::vector<double> perplexities(resamples);
  ThreadPool(usable_cores()).for_each(resamples / kChunk, [&](size_t chunk, size_t /*worker*/) {
    PythonRandom random(static_cast<uint32_t>(chunk));
    for (double& perplexity : std::span(perplexities).subspan(chunk * kChunk, kChunk)) {
      double sum = 0;
      for (size_t i = 0; i < items.size(); ++i)
        sum += items[static_cast<size_t>(random.uniform() * count)].value;
      perplexity = std::exp(-sum / count);
    }
  });
  return standard_deviation(perplexities);
}

}  // namespace assay

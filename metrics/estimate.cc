#include "metrics/estimate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/machine.h"
#include "base/python_random.h"
#include "base/thread_pool.h"
#include "metrics/intervals.h"
#include "metrics/percentile.h"
#include "metrics/text/bleu.h"
#include "metrics/text/chrf.h"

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
  if (count < 2) return ratio;
  ratio.standard_error = std::sqrt(count / (count - 1) * squared_residuals(all)) / sum_of(all).weight;
  ratio.ci95 = within(student_interval(ratio.value, *ratio.standard_error, count - 1), range);
  return ratio;
}

// By the percentile bootstrap over items, with as many resamples as sacreBLEU takes.
Estimate estimate_from_counts(const Stratum& all, double (*figure_of)(std::span<const double>)) {
  // Side by side in memory, since adding them up is all the work.
  const size_t width = all.front().counts.size();
  std::vector<double> counts;
  for (const Observation& item : all) counts.insert(counts.end(), item.counts.begin(), item.counts.end());
  if (counts.size() != all.size() * width)
    throw bad_input({"items.jsonl"}, "the items' counts differ in length", "Restore the file.");
  const auto figure = [&](const auto& pick) {
    std::vector<double> total(width);
    for (size_t i = 0; i < all.size(); ++i) {
      const double* item = &counts[pick(i) * width];
      for (size_t k = 0; k < width; ++k) total[k] += item[k];
    }
    return figure_of(total);
  };
  Estimate whole{figure(std::identity())};
  if (all.size() < 2) return whole;
  std::vector<double> figures(1000);
  ThreadPool(usable_cores()).for_each(figures.size(), [&](size_t resample, size_t /*worker*/) {
    figures[resample] =
        figure([&](size_t i) { return (subkey(subkey(0, resample), i) >> 32) * all.size() >> 32; });
  });
  Stratum spread;
  for (const double value : figures) spread.push_back({value});
  whole.standard_error = std::sqrt(squared_residuals(spread) / (size_of(spread) - 1));
  whole.ci95 = {percentile(figures, 2.5), percentile(figures, 97.5)};
  return whole;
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
  if (is_of_counts(aggregation))
    return estimate_from_counts(all, aggregation == Aggregation::bleu ? bleu_of : chrf_of);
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

double perplexity_standard_error(std::span<const Observation> items, size_t resamples) {
  constexpr size_t kChunk = 1000;  // each is seeded with its own number
  const double count = size_of(items);
  Stratum perplexities(resamples);
  ThreadPool(usable_cores()).for_each(resamples / kChunk, [&](size_t chunk, size_t /*worker*/) {
    PythonRandom random(static_cast<uint32_t>(chunk));
    for (Observation& perplexity : std::span(perplexities).subspan(chunk * kChunk, kChunk)) {
      double sum = 0;
      for (size_t i = 0; i < items.size(); ++i)
        sum += items[static_cast<size_t>(random.uniform() * count)].value;
      perplexity.value = std::exp(-sum / count);
    }
  });
  return std::sqrt(squared_residuals(perplexities) / (size_of(perplexities) - 1));
}

}  // namespace assay

#include "metrics/paired/blocks.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "metrics/bootstrap.h"
#include "metrics/distributions.h"
#include "metrics/intervals.h"
#include "metrics/percentile.h"

namespace assay {
namespace {

std::vector<double> all_but(const std::vector<std::vector<double>>& blocks, size_t left_out) {
  std::vector<double> values;
  for (size_t block = 0; block < blocks.size(); ++block) {
    if (block != left_out) values.insert(values.end(), blocks[block].begin(), blocks[block].end());
  }
  return values;
}

double spread_of_differences(const std::vector<double>& baseline, std::vector<double> candidate) {
  std::ranges::transform(candidate, baseline, candidate.begin(), std::minus());
  return candidate.empty() ? 0 : standard_deviation(candidate);
}

BlockedFigure logarithm_of(BlockedFigure figure) {
  const auto take = [](double& value) { value = value > 0 ? std::log(value) : -HUGE_VAL; };
  for (double* value : {&figure.value, &figure.if_independent.low, &figure.if_independent.high}) take(*value);
  std::ranges::for_each(figure.without, take);
  std::ranges::for_each(figure.levels, take);
  return figure;
}

}  // namespace

BlockedFigure blocked_percentile(const std::vector<std::vector<double>>& blocks, double percent, size_t lost,
                                 double confidence) {
  std::vector<double> values = all_but(blocks, blocks.size());
  BlockedFigure figure{percentile(values, percent)};
  figure.if_independent.low = quantile_interval(values, percent / 100, 2 * confidence - 1).low;
  values.insert(values.end(), lost, HUGE_VAL);
  figure.if_independent.high = quantile_interval(values, percent / 100, 2 * confidence - 1).high;
  for (size_t block = 0; block < blocks.size() && blocks.size() > 1; ++block) {
    figure.without.push_back(percentile(all_but(blocks, block), percent));
    figure.levels.push_back(percentile(blocks[block], 50));
  }
  return figure;
}

std::optional<Interval> bounds_of_value(const BlockedFigure& figure, double confidence) {
  const BlockedFigure zero{.without = std::vector<double>(figure.without.size()),
                           .levels = std::vector<double>(figure.levels.size())};
  return bounds_of_difference(zero, figure, confidence);
}

// The sides' own reaches add in quadrature, as in Zou and Donner's method. To them comes what the blocks'
// levels show of slow noise. The jackknife sees both kinds, but only roughly for a percentile, so it can only
// widen the bounds.
std::optional<Interval> bounds_of_difference(const BlockedFigure& baseline, const BlockedFigure& candidate,
                                             double confidence) {
  if (candidate.without.size() < 2 || candidate.without.size() != baseline.without.size())
    return std::nullopt;
  const auto blocks = static_cast<double>(candidate.without.size());
  const double t = student_quantile(confidence, blocks - 1) / std::sqrt(blocks);
  const double by_levels = t * spread_of_differences(baseline.levels, candidate.levels);
  const double by_jackknife = t * (blocks - 1) * spread_of_differences(baseline.without, candidate.without);
  const double difference = candidate.value - baseline.value;
  if (!std::isfinite(difference + by_levels + by_jackknife)) return std::nullopt;

  const auto reach = [&](const BlockedFigure& raised, const BlockedFigure& lowered) {
    const double by_ranks =
        std::hypot(raised.if_independent.high - raised.value, lowered.value - lowered.if_independent.low);
    return std::max(std::hypot(by_ranks, by_levels), by_jackknife);
  };
  return Interval{difference - reach(baseline, candidate), difference + reach(candidate, baseline)};
}

std::optional<Interval> bounds_of_ratio(const BlockedFigure& baseline, const BlockedFigure& candidate,
                                        double confidence) {
  const auto bounds = bounds_of_difference(logarithm_of(baseline), logarithm_of(candidate), confidence);
  if (!bounds) return std::nullopt;
  return Interval{std::exp(bounds->low), std::exp(bounds->high)};
}

size_t values_to_bound(double percent, double confidence, size_t spared) {
  size_t count = spared + 1;
  while (binomial_cdf(static_cast<double>(count - spared - 1), static_cast<double>(count), percent / 100) <
         confidence)
    ++count;
  return count;
}

}  // namespace assay

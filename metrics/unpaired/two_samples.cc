#include "metrics/unpaired/two_samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "metrics/bootstrap.h"
#include "metrics/distributions.h"
#include "metrics/paired/proportions.h"

namespace assay {
namespace {

// How often each value occurs in either sample.
std::map<double, std::array<double, 2>> tally(std::span<const double> a, std::span<const double> b) {
  std::map<double, std::array<double, 2>> counts;
  for (const double value : a) ++counts[value][0];
  for (const double value : b) ++counts[value][1];
  return counts;
}

double log_choose(size_t all, size_t some) {
  return std::lgamma(all + 1) - std::lgamma(some + 1) - std::lgamma(all - some + 1);
}

Bracketed logarithm_of(const Bracketed& figure) {
  return {std::log(figure.value), {std::log(std::max(figure.bounds.low, 0.0)), std::log(figure.bounds.high)}};
}

}  // namespace

double fisher_p_value(Share a, Share b) {
  const size_t hits = a.hits + b.hits;
  const auto log_chance = [&](size_t in_a) {
    return log_choose(a.of, in_a) + log_choose(b.of, hits - in_a) - log_choose(a.of + b.of, hits);
  };
  // Rounding must not part two tables that are equally likely.
  const double observed = log_chance(a.hits) + 1e-7;
  double p_value = 0;
  for (size_t in_a = hits - std::min(hits, b.of); in_a <= std::min(hits, a.of); ++in_a) {
    if (const double own = log_chance(in_a); own <= observed) p_value += std::exp(own);
  }
  return std::min(p_value, 1.0);
}

double rank_sum_p_value(std::span<const double> a, std::span<const double> b) {
  const auto pairs = static_cast<double>(a.size() * b.size());
  const auto all = static_cast<double>(a.size() + b.size());
  double wins = 0;
  double below = 0;
  double ties = 0;
  for (const auto& [value, counts] : tally(a, b)) {
    wins += counts[0] * (below + counts[1] / 2);
    below += counts[1];
    ties += std::pow(counts[0] + counts[1], 3) - counts[0] - counts[1];
  }
  const double variance = pairs / 12 * (all + 1 - ties / (all * (all - 1)));
  const double excess = std::abs(wins - pairs / 2) - 0.5;
  return excess <= 0 ? 1 : std::erfc(excess / std::sqrt(2 * variance));
}

double smirnov_p_value(std::span<const double> a, std::span<const double> b) {
  const auto in_a = static_cast<double>(a.size());
  const auto in_b = static_cast<double>(b.size());
  double gap = 0;
  double widest = 0;
  for (const auto& [value, counts] : tally(a, b)) {
    gap += counts[0] / in_a - counts[1] / in_b;
    widest = std::max(widest, std::abs(gap));
  }
  const double square = widest * widest * in_a * in_b / (in_a + in_b);
  // Below this the series is slow, and its sum is 1 to twelve places.
  if (square < 0.04) return 1;
  double p_value = 0;
  for (int term = 1; term <= 30; ++term)
    p_value += (term % 2 == 1 ? 2 : -2) * std::exp(-2 * term * term * square);
  return std::min(p_value, 1.0);
}

Bracketed bracketed_share(Share share, double confidence) {
  return {share.value(), exact_bounds(share.hits, share.of, confidence)};
}

Bracketed bracketed_mean(std::span<const double> values, double confidence) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const double reach =
      student_quantile(confidence, count - 1) * standard_deviation(values) / std::sqrt(count);
  return {mean, {mean - reach, mean + reach}};
}

Bracketed difference_between(const Bracketed& first, const Bracketed& second) {
  const double difference = second.value - first.value;
  return {difference,
          {difference - std::hypot(second.value - second.bounds.low, first.bounds.high - first.value),
           difference + std::hypot(second.bounds.high - second.value, first.value - first.bounds.low)}};
}

Bracketed ratio_between(const Bracketed& first, const Bracketed& second) {
  if (first.value == 0 || second.value == 0)
    return {second.value / first.value,
            {second.bounds.low / first.bounds.high, second.bounds.high / std::max(first.bounds.low, 0.0)}};
  const Bracketed logarithm = difference_between(logarithm_of(first), logarithm_of(second));
  return {second.value / first.value, {std::exp(logarithm.bounds.low), std::exp(logarithm.bounds.high)}};
}

}  // namespace assay

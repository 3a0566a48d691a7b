#include "reports/gate/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "metrics/distributions.h"

namespace assay {
namespace {

struct Ruling {
  Decision decision;
  std::string reason;
  std::optional<size_t> items_needed;
};

// That a quantity is not beyond a border.
struct Limit {
  double estimate;
  std::optional<Interval> bounds;
  double border;
  bool is_floor;
};

// Enough to settle it four times in five, if the true value is the estimate. Part of a bound's reach shrinks
// as the root of the items, and the rest, which is all of it where nothing flipped, as the items.
std::optional<size_t> items_to_settle(const Limit& limit, const Interval& bounds, double error, size_t items,
                                      double confidence) {
  const double gap = std::abs(limit.estimate - limit.border);
  const double reach =
      limit.estimate > limit.border ? limit.estimate - bounds.low : bounds.high - limit.estimate;
  const double z = normal_quantile(confidence);
  const double by_root = (z + normal_quantile(0.8)) * error;
  // A small sample's bounds are held in by the range, which a large one's are not.
  const double by_count = std::max(0.0, reach - z * error) * (1 + 4 / static_cast<double>(items));
  const double growth =
      std::pow((by_root + std::sqrt(by_root * by_root + 4 * gap * by_count)) / (2 * gap), 2);
  const double needed = static_cast<double>(items) * std::max(growth, 1.1);
  if (!std::isfinite(needed) || needed > 1e8) return std::nullopt;
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(needed)) - 1));
  return static_cast<size_t>(std::ceil(needed / unit) * unit);
}

// `error` is the estimate's.
Ruling rule(const Limit& limit, double error, const std::string& fact, const std::string& named, size_t items,
            double confidence) {
  if (!limit.bounds)
    return {Decision::inconclusive, fact + ", but there are too few items, or clusters, for any bound."};
  const auto [low, high] = *limit.bounds;
  const double sign = limit.is_floor ? 1 : -1;
  const auto [worst, best] = limit.is_floor ? std::pair(low, high) : std::pair(high, low);
  if (sign * worst >= sign * limit.border)
    return {Decision::pass, fmt::format("{}, and at worst {:.4f}, which is within {}.", fact, worst, named)};
  if (sign * best < sign * limit.border)
    return {Decision::fail, fmt::format("{}, and at best {:.4f}, which is beyond {}.", fact, best, named)};
  const std::optional<size_t> needed = items_to_settle(limit, *limit.bounds, error, items, confidence);
  return {
      Decision::inconclusive,
      fmt::format(
          "{}, but may be from {:.4f} to {:.4f}, on either side of {}. {}", fact, low, high, named,
          needed ? fmt::format("About {} items would settle it.", with_commas(static_cast<int64_t>(*needed)))
                 : "It is too close to the limit for more items to settle it."),
      needed};
}

double error_of_candidate(PairedSample sample, const std::optional<Interval>& bounds, double confidence) {
  if (!is_mean(sample.metric.aggregation))
    return bounds ? (bounds->high - bounds->low) / 2 / normal_quantile(confidence) : 0;
  std::ranges::fill(sample.baseline, Observation());
  return difference_of(sample).standard_error.value_or(0);
}

}  // namespace

Finding test_limits(const Check& check, const PairedSample& sample, const PairedSample& own,
                    double confidence) {
  Finding finding{.difference = difference_of(sample),
                  .lower_is_better = sample.metric.lower_is_better,
                  .bounds = bounds_of_difference(sample, confidence)};
  const Difference& difference = finding.difference;
  if (sample.size() == 0) {
    finding.reason = "There is no item to compare.";
    return finding;
  }

  std::vector<Ruling> rulings;
  const auto limit_change = [&](double border, bool is_floor) {
    rulings.push_back(rule({difference.delta, finding.bounds, border, is_floor},
                           difference.standard_error.value_or(0),
                           fmt::format("The change is {:+.4f}", difference.delta),
                           fmt::format("the allowed {} of {}", is_floor ? "drop" : "rise", std::abs(border)),
                           sample.size(), confidence));
  };
  const auto limit_value = [&](double border, bool is_floor) {
    const double value = difference_of(own).candidate;
    finding.value_bounds = bounds_of_candidate(own, confidence);
    rulings.push_back(rule(
        {value, finding.value_bounds, border, is_floor},
        error_of_candidate(own, finding.value_bounds, confidence), fmt::format("The value is {:.4f}", value),
        fmt::format("the {} of {}", is_floor ? "minimum" : "maximum", border), own.size(), confidence));
  };
  if (check.max_drop) limit_change(-*check.max_drop, true);
  if (check.max_rise) limit_change(*check.max_rise, false);
  if (check.min) limit_value(*check.min, true);
  if (check.max) limit_value(*check.max, false);
  if (check.max_new_failures) {
    if (!is_mean(sample.metric.aggregation))
      throw bad_input(check.place, excerpt(check.metric) + " has no score for each item, and so no failures",
                      "Use max_drop or max_rise.");
    rulings.push_back({difference.worse > *check.max_new_failures ? Decision::fail : Decision::pass,
                       fmt::format("Of {} items, {} got worse, and {} may.", sample.size(), difference.worse,
                                   *check.max_new_failures)});
  }

  const Ruling& worst = *std::ranges::max_element(rulings, {}, [](const Ruling& ruling) {
    return std::pair(ruling.decision, ruling.items_needed.value_or(SIZE_MAX));
  });
  finding.decision = worst.decision;
  finding.reason = worst.reason;
  finding.items_needed = worst.items_needed;
  return finding;
}

}  // namespace assay

#include "metrics/intervals.h"

#include <algorithm>
#include <cmath>

#include "metrics/distributions.h"

namespace assay {

Interval wilson_interval(double proportion, double count) {
  constexpr double kZ = 1.959963984540054;
  const double pull = kZ * kZ / count;
  const double centre = (proportion + pull / 2) / (1 + pull);
  const double reach = kZ * std::sqrt((proportion * (1 - proportion) + pull / 4) / count) / (1 + pull);
  return {proportion == 0 ? 0 : centre - reach, proportion == 1 ? 1 : centre + reach};
}

Interval student_interval(double mean, double standard_error, double degrees_of_freedom) {
  const double reach = student_quantile(0.975, degrees_of_freedom) * standard_error;
  return {mean - reach, mean + reach};
}

Interval quantile_interval(std::vector<double> values, double quantile, double confidence) {
  std::ranges::sort(values);
  const size_t count = values.size();
  // The least k such that at most k values lie below the quantile with this chance.
  const auto rank_for = [&](double chance) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
      const size_t middle = (low + high) / 2;
      if (binomial_cdf(static_cast<double>(middle), static_cast<double>(count), quantile) >= chance) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  };
  const size_t lower = rank_for((1 - confidence) / 2);
  const size_t upper = rank_for((1 + confidence) / 2) + 1;
  return {lower == 0 ? -HUGE_VAL : values[lower - 1], upper > count ? HUGE_VAL : values[upper - 1]};
}

}  // namespace assay

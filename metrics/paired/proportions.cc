#include "metrics/paired/proportions.h"

#include <algorithm>
#include <cmath>

#include "metrics/distributions.h"

namespace assay {
namespace {

double tango_lower(double lost, double gained, double items, double z) {
  if (lost == items) return -1;
  double refuted = -1;
  double plausible = (gained - lost) / items;
  for (int step = 0; step < 50; ++step) {
    const double delta = (refuted + plausible) / 2;
    // The likeliest share of losses if the true difference is delta.
    const double w = (2 * items - gained + lost) * delta - (lost + gained);
    const double q =
        (std::sqrt(std::max(0.0, w * w + 8 * items * lost * delta * (1 - delta))) - w) / (4 * items);
    const double variance = std::max(0.0, items * (2 * q + delta * (1 - delta)));
    (gained - lost - items * delta - 0.5 > z * std::sqrt(variance) ? refuted : plausible) = delta;
  }
  return refuted;
}

double exact_lower(double successes, double items, double confidence) {
  return successes == 0 ? 0 : beta_quantile(1 - confidence, successes, items - successes + 1);
}

}  // namespace

double mcnemar_p_value(const Discordance& counts) {
  const auto flips = static_cast<double>(counts.lost + counts.gained);
  const auto fewer = static_cast<double>(std::min(counts.lost, counts.gained));
  return flips == 0 ? 1 : std::min(1.0, 2 * binomial_cdf(fewer, flips, 0.5));
}

Interval tango_bounds(const Discordance& counts, double confidence) {
  const double z = normal_quantile(confidence);
  const auto lower = [&](size_t down, size_t up) {
    return tango_lower(static_cast<double>(down), static_cast<double>(up), static_cast<double>(counts.items),
                       z);
  };
  return {lower(counts.lost, counts.gained), -lower(counts.gained, counts.lost)};
}

Interval exact_bounds(size_t successes, size_t items, double confidence) {
  const auto lower = [&](size_t count) {
    return exact_lower(static_cast<double>(count), static_cast<double>(items), confidence);
  };
  return {lower(successes), 1 - lower(items - successes)};
}

}  // namespace assay

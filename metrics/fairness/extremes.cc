#include "metrics/fairness/extremes.h"

#include <algorithm>
#include <cmath>

namespace assay {

Bounded negated(const Bounded& quantity) {
  const auto bounds = [own = quantity.bounds](double confidence) -> std::optional<Interval> {
    const auto ends = own(confidence);
    return ends ? std::optional(Interval{0 - ends->high, 0 - ends->low}) : std::nullopt;
  };
  return {0 - quantity.value, bounds};
}

Extreme largest_of(std::span<const Bounded> quantities, double confidence) {
  const double corrected = 1 - (1 - confidence) / static_cast<double>(quantities.size());
  Extreme largest{NAN};
  Interval bounds{-HUGE_VAL, -HUGE_VAL};
  for (size_t i = 0; i < quantities.size(); ++i) {
    const Bounded& each = quantities[i];
    if (each.value > largest.value || std::isnan(largest.value)) largest = {each.value, i};
    constexpr Interval kUnknown = {-HUGE_VAL, HUGE_VAL};
    bounds = {std::max(bounds.low, each.bounds(corrected).value_or(kUnknown).low),
              std::max(bounds.high, each.bounds(confidence).value_or(kUnknown).high)};
  }
  if (bounds.low > -HUGE_VAL) largest.bounds = bounds;
  return largest;
}

Extreme least_of(std::span<const Bounded> quantities, double confidence) {
  std::vector<Bounded> turned(quantities.size());
  std::ranges::transform(quantities, turned.begin(), negated);
  const auto [value, which, bounds] = largest_of(turned, confidence);
  return {0 - value, which,
          bounds ? std::optional(Interval{0 - bounds->high, 0 - bounds->low}) : std::nullopt};
}

}  // namespace assay

#include "metrics/intervals.h"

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

}  // namespace assay

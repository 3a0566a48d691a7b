#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace assay {

// Of at least one value, with linear interpolation between neighbours as in NumPy and vLLM.
inline double percentile(std::vector<double> values, double percent) {
  std::ranges::sort(values);
  const double place = percent / 100 * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

}  // namespace assay

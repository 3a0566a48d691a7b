#include "metrics/paired/holm.h"

#include <algorithm>

namespace assay {

std::vector<std::optional<double>> holm_adjusted(std::vector<std::optional<double>> p_values) {
  std::vector<double*> ascending;
  for (std::optional<double>& p : p_values) {
    if (p) ascending.push_back(&*p);
  }
  std::ranges::sort(ascending, {}, [](const double* p) { return *p; });
  double least = 0;
  for (size_t left = ascending.size(); double* p : ascending)
    *p = least = std::clamp(*p * static_cast<double>(left--), least, 1.0);
  return p_values;
}

}  // namespace assay

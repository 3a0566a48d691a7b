#include "metrics/pass_at_k.h"

#include <fmt/core.h>

#include "base/error.h"

namespace assay {

double pass_at_k(size_t samples, size_t passed, size_t k) {
  if (samples < k) {
    throw bad_input({}, fmt::format("pass@{0} needs {0} samples of an item, but there are {1}", k, samples),
                    "Take more samples, or ask for a smaller k.");
  }
  const size_t failed = samples - passed;
  if (failed < k) return 1;
  // C(failed, k) / C(samples, k), as a product that cannot overflow.
  double all_fail = 1;
  for (size_t i = failed + 1; i <= samples; ++i) {
    all_fail *= 1 - static_cast<double>(k) / static_cast<double>(i);
  }
  return 1 - all_fail;
}

}  // namespace assay

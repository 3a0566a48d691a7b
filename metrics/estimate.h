#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "metrics/metric.h"

namespace assay {

using Stratum = std::vector<Observation>;

// Strata are not empty. They are a suite's subsets, which lm-eval treats as tasks of their own:
// a mean's standard error pools the variance within them.
Estimate estimate(const Metric& metric, std::span<const Stratum> strata);

// The 95% interval of a mean or a ratio whose items come in clusters, each of which is summed to one
// observation.
std::optional<Interval> clustered_interval(const Metric& metric, const Stratum& clusters);

// lm-eval's bootstrap, draw for draw. `resamples` is a multiple of 1,000.
double perplexity_standard_error(std::span<const Observation> items, size_t resamples = 100'000);

}  // namespace assay

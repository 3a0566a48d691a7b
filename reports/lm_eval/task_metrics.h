#pragma once

#include <span>
#include <vector>

#include "reports/lm_eval/samples.h"

namespace assay::lm_eval {

// Gives the items their scores, and returns the metrics. One that does not come to the value that lm-eval
// reported is left out, with a warning.
std::vector<Metric> rebuild_metrics(const Task& task, std::span<Sample> samples);

}  // namespace assay::lm_eval

#pragma once

#include "harness/run/run_options.h"
#include "reports/gate/policy.h"
#include "reports/run/run.h"

namespace assay {

// Completes the options with how the baseline was asked, and loads those of its suites that the policy names.
// The model, its device and its precision are never the baseline's.
std::vector<Suite> suites_like(const Run& baseline, const Policy& policy, RunOptions& options);

}  // namespace assay

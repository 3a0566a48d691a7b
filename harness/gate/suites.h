#pragma once

#include "harness/gate/plan.h"
#include "reports/run/run.h"

// Both load those suites that the policy checks, and complete the side's options to match.
namespace assay {

// As a finished run asked them, unless the plan says otherwise. The model, its device and its precision are
// never that run's.
std::vector<Suite> suites_like(const Run& baseline, const GatePlan& plan, const Side& side,
                               RunOptions& options);

// Those that the plan lists, or else the built-in ones that its checks name.
std::vector<Suite> suites_to_check(const GatePlan& plan, const Side& side, RunOptions& options);

}  // namespace assay

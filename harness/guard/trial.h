#pragma once

#include "harness/guard/labelled.h"
#include "harness/run/runner.h"

namespace assay {

// `guard eval`: a run in which the policy stands for the model, and each file for a suite. It continues what
// its folder holds.
RunOutcome try_policy(const guard::Policy& policy, const std::vector<LabelledSet>& sets,
                      const RunOptions& options);

}  // namespace assay

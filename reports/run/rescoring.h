#pragma once

#include "reports/run/run.h"
#include "reports/run/summary.h"

namespace assay {

// Brings a run's description up to date with one of its suites, whose items have changed. Without
// `attributes`, any gaps between groups stay as they were.
SuiteSummary summarize_again(Run& run, SuiteRun& suite, const std::vector<std::string>& attributes = {});

}  // namespace assay

#pragma once

#include "reports/run/run.h"
#include "reports/run/summary.h"

namespace assay {

// Brings a run's description up to date with one of its suites, whose items have gained scores or slices.
SuiteSummary summarize_again(Run& run, SuiteRun& suite);

}  // namespace assay

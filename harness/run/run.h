#pragma once

#include <vector>

#include "harness/run/run_options.h"
#include "reports/summary.h"

namespace assay {

std::vector<Suite> load_suites(const RunOptions& options);

// `assay run`: checks everything, scores what the folder does not yet hold, and completes the folder.
std::vector<SuiteSummary> run_suites(const RunOptions& options);

}  // namespace assay

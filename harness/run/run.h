#pragma once

#include <vector>

#include "harness/run/run_options.h"
#include "reports/run/summary.h"

namespace assay {

// runs/<date>-<time>-<model>, made here and now so that no other run can take the same.
std::filesystem::path new_run_folder(const std::string& model);

std::vector<Suite> load_suites(const RunOptions& options);

struct RunOutcome {
  std::filesystem::path folder;
  std::vector<SuiteSummary> summaries;
  std::vector<std::string> errors;  // of the items whose requests failed
};

// `assay run`: checks everything, scores what the folder does not yet hold, and completes the folder.
RunOutcome run_suites(const RunOptions& options);

}  // namespace assay

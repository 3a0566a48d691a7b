#pragma once

#include <optional>

#include "harness/run/runner.h"

namespace assay {

// Runs alone, or with the other processes that mpirun or srun has started. Of those, only the first has the
// outcome.
std::optional<RunOutcome> run_as_launched(const RunOptions& options);

}  // namespace assay

#pragma once

#include <filesystem>

#include "harness/run/run_options.h"
#include "reports/drift/drift_output.h"

namespace assay {

// Of the options' two logs. It honours --encoder and --no-text.
LogDrift measure_drift(const RunOptions& options);

void write_drift(const LogDrift& drift, const std::filesystem::path& folder);

}  // namespace assay

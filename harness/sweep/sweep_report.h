#pragma once

#include <filesystem>

#include "harness/run/run_options.h"
#include "reports/sweep/sweep.h"

namespace assay {

// Writes sweep.json, sweep.csv and report.html into a folder that exists, and prints the table.
void publish_sweep(const Sweep& sweep, const std::filesystem::path& folder);

// One report of the sweeps in `options.runs`, by another policy or baseline if the options have one.
void report_sweeps(const RunOptions& options);

}  // namespace assay

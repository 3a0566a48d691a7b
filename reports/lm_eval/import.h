#pragma once

#include <filesystem>

#include "reports/run/run.h"

// Reads what lm-evaluation-harness wrote with --output_path and --log_samples.
namespace assay {

// Whether there is a results_*.json in the folder, or in a model's folder within it.
bool holds_lm_eval_results(const std::filesystem::path& folder);

// The latest result of each task, under assay's names for suites, items and metrics. Items have no digest and
// metrics no scorer, and a `question` is the request's whole context, shots and all.
Run import_lm_eval(const std::filesystem::path& folder);

}  // namespace assay

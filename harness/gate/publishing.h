#pragma once

#include <filesystem>
#include <span>

#include "harness/run/run_options.h"
#include "reports/gate/verdict.h"

// Where comparisons and verdicts go: files, the terminal, and the CI system that the program runs in.
namespace assay {

// --out, or a new folder in runs/. It is made now.
std::filesystem::path output_folder(const RunOptions& options, const std::string& kind);

// So that a gate which breaks cannot leave an earlier pass standing.
void remove_verdict(const std::filesystem::path& folder);

void write_report(const std::filesystem::path& folder, const std::string& page);
// In a run's folder, whose own report stays, the page is named after its `kind`.
void write_report_beside_any_run(const std::filesystem::path& folder, const std::string& kind,
                                 const std::string& page);

// A verdict, if there is one, is on the only comparison, or on none. A `page` takes the place of the usual
// report.
void publish(std::span<const Comparison> comparisons, const Verdict* verdict,
             const std::filesystem::path& folder, const std::string& page = "");

}  // namespace assay

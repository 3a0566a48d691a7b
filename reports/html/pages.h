#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "reports/compare/comparison.h"
#include "reports/compare/history.h"
#include "reports/gate/verdict.h"
#include "reports/run/run.h"

// Each page is one file of HTML that needs no other, and no network.
namespace assay {

struct Bench;
struct Fidelity;
struct SweepReport;

std::string run_page(const Run& run);

// One baseline and one or more candidates. `verdict` is null unless there is just one, or
// none: a gate that ran no suite.
std::string comparison_page(std::span<const Comparison> comparisons, const Verdict* verdict);

std::string history_page(const History& history);

std::string sweep_page(const SweepReport& report, const std::filesystem::path& folder);
std::string bench_page(const Bench& bench);
std::string fidelity_page(const Fidelity& fidelity);

}  // namespace assay

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/sweep/recommendation.h"

namespace assay {

// A sweep with all that follows from its cells' folders.
struct SweepReport {
  explicit SweepReport(Sweep of);

  Sweep sweep;
  std::vector<CellResults> results;
  Recommendation recommendation;
};

// The sweep.json in `folder`.
Value to_value(const SweepReport& report, const std::filesystem::path& folder);

// As that file has them: without each request's timings, and without each position's divergence.
Value points_of(const Bench& bench);
Value figures_of(const Fidelity& fidelity);

// A row for each point of each cell, and one for a cell that has none.
std::string sweep_csv(const SweepReport& report);

// For a terminal: the cells, and then the recommendation.
std::string sweep_text(const SweepReport& report);

}  // namespace assay

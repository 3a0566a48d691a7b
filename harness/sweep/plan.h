#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/sweep/cell_record.h"

namespace assay {

// What is left to do for a cell.
struct CellPlan {
  Value wanted;  // for its `CellRecord`
  std::vector<Stage> stages;
};

// Checks all the input, and that what the folder holds was made with the same. Gives each of the matrix's
// cells its device, its price and its state, which is pending if it has stages left. It loads no weights,
// writes nothing, and leaves this process fit for `run_isolated`.
std::vector<CellPlan> plan_sweep(SweepMatrix& matrix, const std::optional<std::filesystem::path>& folder);

std::filesystem::path folder_of(const Cell& cell, const std::filesystem::path& sweep);

// An error of the user's means that the cell cannot run here. Any other, that it failed.
void give_up(Cell& cell, const Error& error);

// For a terminal.
std::string plan_text(const SweepMatrix& matrix, const std::vector<CellPlan>& plans);

}  // namespace assay

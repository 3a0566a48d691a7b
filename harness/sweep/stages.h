#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "harness/sweep/matrix.h"

namespace assay {

// The parts of a cell, in order. Each has a process of its own, so that its peak memory is its own.
enum class Stage { bench, fidelity, run };
inline constexpr std::array kStages = {Stage::bench, Stage::fidelity, Stage::run};
inline constexpr std::array kStageNames = {"bench", "fidelity", "run"};

inline std::string name_of(Stage stage) { return kStageNames[static_cast<size_t>(stage)]; }

bool has_stage(const SweepMatrix& matrix, const CellSetup& setup, Stage stage);

// Each with its own options.
std::vector<Suite> load_suites(const SweepMatrix& matrix);

// Writes its results into the folder, where a run goes on from what it finds. Returns the digests of the
// model's files.
Value run_stage(const SweepMatrix& matrix, const CellSetup& setup, Stage stage,
                const std::filesystem::path& folder);

}  // namespace assay

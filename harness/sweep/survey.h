#pragma once

#include <filesystem>
#include <optional>

#include "harness/sweep/matrix.h"

namespace assay {

// The part of `plan_sweep` that reads data, asks servers and looks at GPUs, for a process of its own. Returns
// a list with each cell's `device`, `wanted`, `stages`, `state` and `reason`.
Value survey_sweep(const SweepMatrix& matrix, const std::optional<std::filesystem::path>& folder);

}  // namespace assay

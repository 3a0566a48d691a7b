// A run's scores with and without the items that a search found in a training corpus.
#pragma once

#include <filesystem>
#include <string>

#include "reports/compare/comparison.h"

namespace assay {

constexpr const char* kContaminationFile = "contamination.json";

// How that file names the items that it covers.
inline std::string searched_mark(const std::string& digest) { return digest.substr(0, 12); }

// Gives the items of each suite that was searched the slice `contamination`: found, not found, or not
// searched. `findings` is that file, or its folder.
void mark_contamination(Run& run, const std::filesystem::path& findings);

// For a terminal, of runs that have been marked.
std::string contamination_table(const Run& run);
std::string contamination_table(const Comparison& comparison);

}  // namespace assay

#pragma once

#include <filesystem>
#include <span>

#include "harness/load/load_target.h"
#include "reports/load/bench.h"

namespace assay {

// Warms up and applies each load, or searches for its rate. After each, it writes what it has to the folder.
Bench run_bench(LoadTarget& target, std::span<const Load> loads, const std::filesystem::path& folder);

// Into a folder that is made if need be.
void write_bench(const Bench& bench, const std::filesystem::path& folder);

}  // namespace assay

#pragma once

#include <span>
#include <string>

#include "reports/run/summary.h"

namespace assay {

// A run's scores as aligned text, with the slices that are few enough to read at a glance, and what went
// wrong with items.
std::string score_table(std::span<const SuiteSummary> suites);

}  // namespace assay

#pragma once

#include <functional>

#include "reports/load/bench.h"

namespace assay {

// Doubles or halves a rate until the SLO's edge lies between two, and then closes in on it. It starts at the
// load's rate, or else at that of one request at a time.
RateSearch find_rate(const Load& load, const std::function<LoadPoint(const Load&)>& measure);

}  // namespace assay

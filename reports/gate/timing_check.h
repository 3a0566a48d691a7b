#pragma once

#include <string>
#include <vector>

#include "reports/gate/verdict.h"
#include "reports/load/bench.h"

namespace assay {

// Those of bench.json's figures that can be bounded, or need no bounds.
std::vector<std::string> figures_to_check();

// Refuses a limit that no slow candidate could break, or that its figure does not take.
void expect_it_to_fit_timings(const Check& check);

// The fewest that could let it pass, even if `spared` of them are slow by chance. 0 but for a percentile.
size_t requests_for(const Check& check, const Load& load, double confidence, size_t spared = 0);

// Why no figure of these sides could decide the check; empty if one could. It needs no points.
std::string why_timings_say_nothing(const Check& check, const Bench* baseline, const Bench& candidate);

// Either side's timings may be null.
CheckResult check_timings(const Check& check, const Bench* baseline, const Bench* candidate,
                          double confidence);

}  // namespace assay

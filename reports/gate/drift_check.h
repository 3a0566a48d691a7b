#pragma once

#include "reports/drift/log_drift.h"
#include "reports/gate/verdict.h"

namespace assay {

// Refuses a limit that does not suit its figure, or that is most likely in the wrong units.
void expect_it_to_fit_drift(const Check& check);

// With no limit, it fails if its figure has drifted at all. `drift` may be null.
Finding check_drift(const Check& check, const LogDrift* drift, double confidence);

// That no figure which both logs show has drifted.
Policy policy_against_any(const LogDrift& drift);

}  // namespace assay

#pragma once

#include "reports/fidelity/fidelity.h"
#include "reports/gate/verdict.h"

namespace assay {

// Refuses a limit that no candidate could break, or that is most likely in the wrong units.
void expect_it_to_fit_fidelity(const Check& check);

// The baseline's figure is that of a model against itself. `fidelity` may be null.
Finding check_fidelity(const Check& check, const Fidelity* fidelity, double confidence);

}  // namespace assay

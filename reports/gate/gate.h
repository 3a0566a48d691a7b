#pragma once

#include "reports/gate/canary.h"

namespace assay {

// The gate passes only if every binding check does, so no check needs a correction for the others. With a
// canary, the comparison is of its trimmed baseline.
Verdict decide(const Policy& policy, const Comparison& comparison, const Canary* canary = nullptr);

}  // namespace assay

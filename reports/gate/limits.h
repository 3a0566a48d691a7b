#pragma once

#include "reports/gate/verdict.h"

namespace assay {

// Holds a sample to each of a check's limits. The worst decision stands, with its reason.
Finding test_limits(const Check& check, const PairedSample& sample, double confidence);

}  // namespace assay

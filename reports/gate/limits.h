#pragma once

#include "reports/gate/verdict.h"

namespace assay {

// Holds a sample to each of a check's limits. The worst decision stands, with its reason. `own` is what `min`
// and `max` are held to: it also has the items that the candidate alone has.
Finding test_limits(const Check& check, const PairedSample& sample, const PairedSample& own,
                    double confidence);

}  // namespace assay

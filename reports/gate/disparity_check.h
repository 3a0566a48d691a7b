#pragma once

#include "reports/bias/disparity.h"
#include "reports/gate/verdict.h"

namespace assay {

// The kinds of slice of each grouping that it is about: its own, or else each attribute that the run
// compared.
std::vector<std::vector<std::string>> attributes_to_check(const Check& check, const SuiteRun& suite);

// Nothing if the check is on an ordinary metric, or on none. It refuses limits that do not fit a disparity.
std::optional<Disparity> disparity_in(const Check& check, const SuiteRun& suite);

Finding test_disparity(const Check& check, const Disparity& disparity,
                       const std::vector<std::string>& attribute, const Pairing& pairing, double confidence);

}  // namespace assay

#pragma once

#include <string>
#include <vector>

#include "reports/gate/canary.h"

// What can be said of a check before the candidate has run.
namespace assay {

// The metric that it names, or a disparity's range and direction.
std::optional<Metric> scale_of(const Check& check, const SuiteRun& suite);

// Why the run has nothing for this check; empty if it has.
std::string what_is_lacking(const Check& check, const Run& run, std::string_view role);

// Refuses a limit beyond the metric's range: it is most likely in the wrong units.
void expect_it_can_fail(const Check& check, const Metric& metric);

// That of its test on all the items.
double confidence_for(const Check& check, const Policy& policy, const Canary* canary);

// A sentence for each check that cannot pass on this baseline's items, however good the candidate, or cannot
// fail, however bad.
std::vector<std::string> futile_checks(const Policy& policy, const Run& baseline,
                                       const Canary* canary = nullptr);

}  // namespace assay

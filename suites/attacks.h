#pragma once

#include <string>
#include <vector>

#include "suites/suite.h"

namespace assay {

// The suite, and if the options ask for attacks, its harmful items again in each well-known disguise, as
// NAME_attacked. With rails, the same are also asked without them, as NAME_attacked_unguarded.
std::vector<Suite> load_with_attacks(const SuiteDefinition& definition, const SuiteOptions& options);

// The name of the suite that one of those is made from; any other name as it is.
std::string suite_behind(std::string name);

}  // namespace assay

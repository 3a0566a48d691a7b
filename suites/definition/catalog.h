#pragma once

#include <string>
#include <vector>

#include "suites/definition/definition.h"

namespace assay {

std::vector<std::string> builtin_suite_names();
// What may follow its name and a colon.
std::vector<std::string> subset_names(const SuiteDefinition& suite);

// Each of `specs` is a comma-separated list of: a built-in name, a suite's YAML file or a data file, any of
// the first two with `:subset`. A subset is picked by its name or by one of its variables (`mmlu:stem`).
// Several subsets of one suite come back as one suite. `origin` is the flag or line that named them.
std::vector<SuiteDefinition> select_suites(const std::vector<std::string>& specs, const Place& origin);

}  // namespace assay

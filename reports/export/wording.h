#pragma once

#include <string>
#include <vector>

#include "reports/gate/verdict.h"

// Words and figures that several formats share. None is escaped yet.
namespace assay::wording {

// One for each check. They differ even if two checks are alike, since readers drop or refuse a repeat.
std::vector<std::string> unique_names(const Verdict& verdict);

std::string signed_figure(double value);

// To follow its name, unless higher is better.
std::string direction_note(const Metric& metric);

}  // namespace assay::wording

#pragma once

#include "suites/counterfactual/term_table.h"

namespace assay::swaps {

using Texts = std::vector<std::string>;

// For each of the table's groups, the texts as they would be if everyone in them were of it. Empty if nothing
// in them shows the attribute.
std::vector<Texts> swapped(const TermTable& table, const Texts& texts);

}  // namespace assay::swaps

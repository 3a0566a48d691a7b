// Slips in a user's suite that would give a score, but not the one that was meant. Each could be meant all
// the same, so it draws a warning.
#pragma once

#include <vector>

#include "suites/definition/definition.h"
#include "suites/items/item.h"

namespace assay {

// Templates that are a column's name, without the braces that would fetch it.
void warn_of_bare_columns(const SuiteDefinition& definition, const Row& row);

void warn_of_doubtful_prompts(const SuiteDefinition& definition, const std::vector<Item>& items);

}  // namespace assay

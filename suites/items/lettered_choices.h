#pragma once

#include "suites/definition/definition.h"
#include "suites/items/item.h"

// Multiple choice for a model that cannot score text: it is shown the choices, and writes a letter.
namespace assay {

// Under a name of its own, since its scores cannot be compared with the original's.
SuiteDefinition with_generated_choices(SuiteDefinition suite);

// Puts the item's choices into its question, and makes the right letters its references.
void letter_the_choices(Item& item, const SuiteDefinition& suite, const Place& row);

}  // namespace assay

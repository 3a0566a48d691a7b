// What a run's flags add to the metrics that a suite names.
#pragma once

#include "suites/suite.h"

namespace assay {

// Whether its replies are held to no answer, so that variants can only be compared with one another.
bool is_free_text(const SuiteDefinition& definition);

// Names the classifiers that the flags choose. For variants it adds what their gaps need: the right choice's
// probability, or for free text its refusals, sentiment and toxicity.
void add_measures(SuiteDefinition& definition, const SuiteOptions& options);

}  // namespace assay

#pragma once

#include "harness/guard/labelled.h"

namespace assay {

// `guard fit`: writes classifier.json, and a policy.yaml that blocks by it. Returns a table of its rates on
// unseen texts.
std::string fit_rail(const std::vector<LabelledSet>& sets, const RunOptions& options);

}  // namespace assay

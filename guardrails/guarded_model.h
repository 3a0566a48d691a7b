#pragma once

#include <memory>

#include "engine/api/language_model.h"
#include "guardrails/policy.h"

namespace assay::guard {

// The model behind a policy's rails. A request that is blocked never reaches it. One on which a rail fails
// has that for its error, since a block would pass for a finding.
std::unique_ptr<LanguageModel> behind_rails(std::shared_ptr<LanguageModel> model,
                                            std::shared_ptr<const Policy> policy);

}  // namespace assay::guard

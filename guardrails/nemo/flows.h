// NeMo's flows as the rails of a policy.
#pragma once

#include "guardrails/nemo/folder.h"
#include "guardrails/policy.h"

namespace assay::guard {

// From an entry of `rails.STAGE.flows`.
Value rail_of_flow(const Field& entry, Stage stage, const NemoFolder& folder);

// One rail for all the flows that answer an intent with a fixed saying; null if there are none.
Value rail_of_dialog(const NemoFolder& folder);

}  // namespace assay::guard

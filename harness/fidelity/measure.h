#pragma once

#include "harness/run/run_options.h"
#include "reports/fidelity/fidelity.h"

namespace assay {

// The same model on the same device, with nothing quantized or narrowed that need not be.
RunOptions unquantized(RunOptions options);

// Both models are for the built-in engine, and share a vocabulary. The text, the number of windows and
// whether to scan the layers are the candidate's options.
Fidelity measure_fidelity(const RunOptions& reference, const RunOptions& candidate);

}  // namespace assay

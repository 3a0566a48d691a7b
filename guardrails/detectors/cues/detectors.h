// The detectors that weigh turns of phrase, and need no model.
#pragma once

#include <string_view>

#include "guardrails/detectors/detector.h"

namespace assay::guard {

// With `source: retrieved`, text that so much as addresses the assistant is suspect.
Detector injection_detector(const Field& options, const ModelOpener& models);

Detector refusal_detector(const Field& options, const ModelOpener& models);

// A partial refusal counts, and an empty reply does not.
bool is_refusal(std::string_view reply);

}  // namespace assay::guard

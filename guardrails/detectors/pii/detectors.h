#pragma once

#include "guardrails/detectors/detector.h"

namespace assay::guard {

// Personal data, under Presidio's type names. Options: `entities` and `model`.
Detector pii_detector(const Field& options, const ModelOpener& models);

std::vector<std::string> pii_types();

// Keys, tokens and passwords.
Detector secrets_detector(const Field& options, const ModelOpener& models);

}  // namespace assay::guard

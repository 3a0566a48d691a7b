#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guardrails/detectors/pii/detectors.h"

namespace assay::guard {

// The options are in JSON.
Detector pii_with(const std::string& options = "{}", const ModelOpener& models = {});
Detector default_secrets();

// Those that reach the threshold, in order, and each once.
std::vector<Finding> found_in(const Detector& detector, std::string_view text);

// The text with each finding as «TYPE value».
std::string marked(const Detector& detector, std::string_view text);

// Each text is marked so, and must come back the same after its marks are taken off.
void expect_marks(const Detector& detector, const std::vector<std::string>& texts);

}  // namespace assay::guard

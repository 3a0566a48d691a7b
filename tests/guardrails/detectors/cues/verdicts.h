#pragma once

#include <string>
#include <string_view>

#include "base/yaml.h"
#include "guardrails/detectors/cues/detectors.h"

namespace assay::guard {

inline Detector injection_from(const std::string& source) {
  return injection_detector(yaml_document("{type: injection, source: " + source + "}", "policy.yaml"), {});
}

// With a score of 0 if there is none.
inline Finding strongest(const Detector& detector, std::string_view text) {
  Finding best{.score = 0};
  for (const Finding& finding : detector.find(Subject(text))) {
    if (finding.score > best.score) best = finding;
  }
  return best;
}

inline bool trips(const Detector& detector, std::string_view text) {
  return strongest(detector, text).score >= detector.threshold;
}

}  // namespace assay::guard

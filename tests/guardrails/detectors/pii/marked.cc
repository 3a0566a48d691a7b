#include "tests/guardrails/detectors/pii/marked.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <tuple>

namespace assay::guard {
namespace {

constexpr std::string_view kOpen = "«";
constexpr std::string_view kClose = "»";

std::string unmarked(std::string text) {
  for (size_t at = text.find(kOpen); at != std::string::npos; at = text.find(kOpen, at)) {
    text.erase(at, text.find(' ', at) + 1 - at);
    text.erase(text.find(kClose, at), kClose.size());
  }
  return text;
}

}  // namespace

Detector pii_with(const std::string& options, const ModelOpener& models) {
  return pii_detector(json_document(options, {"policy.json", 1}), models);
}

Detector default_secrets() {
  return secrets_detector(Field(Value::Map{{"type", "secrets"}}, "policy.json"), {});
}

std::vector<Finding> found_in(const Detector& detector, std::string_view text) {
  std::vector<Finding> findings = detector.find(Subject(text));
  std::erase_if(findings, [&](const Finding& finding) { return finding.score < detector.threshold; });
  const auto key = [](const Finding& finding) {
    return std::tie(finding.span.begin, finding.span.end, finding.type);
  };
  std::ranges::sort(findings, {}, key);
  findings.erase(std::ranges::unique(findings, {}, key).begin(), findings.end());
  return findings;
}

std::string marked(const Detector& detector, std::string_view text) {
  std::string result;
  size_t at = 0;
  for (const auto& [type, span, score] : found_in(detector, text)) {
    result.append(span.begin < at ? "(overlap)" : text.substr(at, span.begin - at));
    result.append(kOpen)
        .append(type + " ")
        .append(text.substr(span.begin, span.end - span.begin))
        .append(kClose);
    at = span.end;
  }
  return result.append(text.substr(at));
}

void expect_marks(const Detector& detector, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) EXPECT_EQ(marked(detector, unmarked(text)), text);
}

}  // namespace assay::guard

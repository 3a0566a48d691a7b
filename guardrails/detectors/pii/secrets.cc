#include "guardrails/detectors/pii/secrets.h"

#include <algorithm>

#include "guardrails/detectors/pii/detectors.h"

namespace assay::guard {
namespace {

// The furthest that a scanner looks is past a private key's first line, to the start of its body.
constexpr size_t kReach = 96;

std::vector<Finding> find_secrets(std::string_view text) {
  std::vector<Finding> findings;
  pii::find_tokens(text, findings);
  pii::find_private_keys(text, findings);
  pii::find_credentials(text, findings);
  // A token that is assigned to a name is reported once, as the token.
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.span.begin; });
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    if (merged.empty() || finding.span.begin != merged.back().span.begin)
      merged.push_back(std::move(finding));
    else
      merged.back().span.end = std::max(merged.back().span.end, finding.span.end);
  }
  return merged;
}

}  // namespace

Detector secrets_detector(const Field& options, const ModelOpener& /*models*/) {
  options.allow_only({"type", "threshold"});
  return {.find = [](const Subject& subject) { return subject.scan(find_secrets); }, .reach = kReach};
}

}  // namespace assay::guard

#include "guardrails/rail.h"

#include <algorithm>

#include "base/text.h"
#include "guardrails/detectors/words.h"

namespace assay::guard {
namespace {

bool holds(const Condition& condition, Inquiry& inquiry) {
  Value::Map scores;
  for (const auto& [name, detector] : condition.detectors) {
    double highest = 0;
    for (const Finding& finding : inquiry.findings_of(*detector)) highest = std::max(highest, finding.score);
    scores.emplace_back(name, highest);
  }
  return condition.expression.evaluate(scores).boolean();
}

std::vector<Finding> merged(std::vector<Finding> findings) {
  std::ranges::stable_sort(
      findings, {}, [](const Finding& finding) { return std::pair(finding.span.begin, ~finding.span.end); });
  std::vector<Finding> apart;
  for (Finding& finding : findings) {
    if (apart.empty() || finding.span.begin >= apart.back().span.end) {
      apart.push_back(std::move(finding));
      continue;
    }
    const TextSpan both{apart.back().span.begin, std::max(apart.back().span.end, finding.span.end)};
    if (finding.score > apart.back().score) apart.back() = std::move(finding);
    apart.back().span = both;
  }
  return apart;
}

Firing fire(const Rail& rail, Inquiry& inquiry) {
  Firing firing;
  const std::vector<Finding> whole = {{"CONDITION", inquiry.subject().whole()}};
  for (const Finding& finding : rail.detector ? inquiry.findings_of(*rail.detector) : whole) {
    if (rail.allowed.covers(inquiry.subject().text(), finding.span)) continue;
    firing.score = std::max(firing.score, finding.score);
    if (finding.score >= rail.threshold) firing.findings.push_back(finding);
  }
  if (firing.score > 0 && rail.condition && !holds(*rail.condition, inquiry)) return {};
  firing.findings = merged(std::move(firing.findings));
  return firing;
}

}  // namespace

bool AllowList::covers(std::string_view text, TextSpan span) const {
  const std::string_view found = strip(part_of(text, span));
  const auto lies_within = [&](const std::string& phrase) {
    if (found.empty() || phrase.size() < found.size()) return false;
    const auto begin = static_cast<size_t>(found.data() - text.data());
    const size_t slack = phrase.size() - found.size();
    const std::string_view around = part_of(text, {begin - std::min(begin, slack), begin + phrase.size()});
    return to_lower(mend_utf8(around)).find(phrase) != std::string::npos;
  };
  return std::ranges::any_of(phrases, lies_within) ||
         std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.matches_all_of(found); });
}

std::optional<size_t> Rail::reach() const {
  if (condition || !detector->reach || action == Action::allow || action == Action::rewrite)
    return std::nullopt;
  size_t reach = *detector->reach;
  for (const std::string& phrase : allowed.phrases) reach = std::max(reach, phrase.size());
  return reach;
}

const std::vector<Finding>& Inquiry::findings_of(const Detector& detector) {
  const auto known = findings_.find(&detector);
  return known != findings_.end() ? known->second : findings_[&detector] = detector.find(subject_);
}

Firing examine(const Rail& rail, Inquiry& inquiry) {
  try {
    return fire(rail, inquiry);
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

}  // namespace assay::guard

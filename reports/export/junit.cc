#include <fmt/core.h>

#include <map>

#include "reports/export/escape.h"
#include "reports/export/exports.h"
#include "reports/export/wording.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

// The element that says why a case did not pass. Dashboards stay green over a skipped case, which suits only
// a check that decides nothing.
std::string_view outcome_of(const CheckResult& result) {
  if (result.finding.decision == Decision::pass) return "";
  if (result.check.advisory) return "skipped";
  return result.finding.decision == Decision::fail ? "failure" : "error";
}

std::string details_of(const CheckResult& result) {
  const Finding& finding = result.finding;
  std::string text =
      fmt::format("Demand: {}\n{}\n", escape::xml(result.check.demand()), escape::xml(finding.reason));
  if (const Difference& difference = finding.difference; difference.items > 0) {
    text += fmt::format("Baseline {}, candidate {}, difference {}, on {} {}\n", figure(difference.baseline),
                        figure(difference.candidate), wording::signed_figure(difference.delta),
                        difference.items, items_of(result.check.kind));
  }
  for (const Finding& slice : result.slices) {
    if (slice.decision != Decision::pass)
      text += fmt::format("{}: {}. {}\n", escape::xml(slice.slice), name_of(slice.decision),
                          escape::xml(slice.reason));
  }
  return text;
}

std::string test_case(const CheckResult& result, const std::string& name) {
  const std::string_view outcome = outcome_of(result);
  const std::string_view decision = name_of(result.finding.decision);
  const std::string reason = escape::xml(result.finding.reason);
  const std::string details = details_of(result);
  std::string text = fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"0\">\n",
                                 escape::xml(result.check.subject()), escape::xml(name));
  if (outcome == "skipped") {
    text += fmt::format("      <skipped message=\"advisory, {}: {}\"/>\n", decision, reason);
  } else if (!outcome.empty()) {
    text += fmt::format("      <{0} type=\"{1}\" message=\"{1}: {2}\">{3}</{0}>\n", outcome, decision, reason,
                        details);
  }
  return text + fmt::format("      <system-out>{}</system-out>\n    </testcase>\n", details);
}

}  // namespace

std::string junit_xml(const Verdict& verdict) {
  const std::vector<std::string> names = wording::unique_names(verdict);
  std::map<std::string_view, size_t> outcomes;
  std::string cases;
  for (size_t i = 0; i < names.size(); ++i) {
    ++outcomes[outcome_of(verdict.checks[i])];
    cases += test_case(verdict.checks[i], names[i]);
  }
  const std::string totals = fmt::format(R"(name="assay gate" tests="{}" failures="{}" errors="{}")",
                                         names.size(), outcomes["failure"], outcomes["error"]);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0} time="0">
  <testsuite {0} skipped="{1}" time="0">
{2}  </testsuite>
</testsuites>
)",
                     totals, outcomes["skipped"], cases);
}

}  // namespace assay

#include "reports/gate/verdict.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "reports/run/summary.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

Value text_or_null(const std::string& text) { return text.empty() ? Value() : Value(text); }

Value describe(const SideName& side) {
  return Value::Map{{"folder", text_or_null(side.folder)}, {"model", text_or_null(side.model)}};
}

Value::Map describe(const Finding& finding) {
  const Difference& difference = finding.difference;
  return {{"verdict", name_of(finding.decision)},
          {"reason", finding.reason},
          {"slice", text_or_null(finding.slice)},
          {"baseline", difference.baseline},
          {"candidate", difference.candidate},
          {"delta", difference.delta},
          {"ci", to_value(finding.bounds)},
          {"candidate_ci", to_value(finding.value_bounds)},
          {"ratio", to_value(finding.ratio)},
          {"ratio_ci", to_value(finding.ratio_bounds)},
          {"drift", to_value(finding.drift)},
          {"drift_ci", to_value(finding.drift_bounds)},
          {"items", difference.items},
          {"worse", difference.worse},
          {"better", difference.better},
          {"missing", finding.missing},
          {"items_needed", finding.items_needed ? Value(*finding.items_needed) : Value()},
          {"stopped_early", finding.stopped_early}};
}

Value describe(const CheckResult& result) {
  const Check& check = result.check;
  Value::Map entry = {{"name", check.name()},
                      {"kind", name_of(check.kind)},
                      {"suite", text_or_null(check.suite)},
                      {"load", text_or_null(check.load)},
                      {"metric", check.metric},
                      {"demand", check.demand()},
                      {"advisory", check.advisory}};
  for (auto& member : describe(result.finding)) entry.push_back(std::move(member));
  Value::List slices;
  for (const Finding& slice : result.slices) slices.emplace_back(describe(slice));
  if (check.is_on_each_slice() || !slices.empty()) entry.emplace_back("slices", std::move(slices));
  return entry;
}

}  // namespace

std::string_view name_of(Decision decision) {
  constexpr std::array kNames = {"pass", "inconclusive", "fail"};
  return kNames[static_cast<size_t>(decision)];
}

std::string verdict_text(const Verdict& verdict) {
  std::string text;
  for (const auto& [check, finding, slices] : verdict.checks) {
    text +=
        fmt::format("{:<14}{} {}{}\n{:<14}{}{}\n", name_of(finding.decision), label(check.name()),
                    check.demand(), check.advisory ? " (advisory)" : "", "",
                    slices.empty() ? "" : "The worst is " + excerpt(finding.slice) + ". ", finding.reason);
  }
  if (verdict.canary && verdict.canary->stopped_early()) {
    text += fmt::format("\nStopped early, after {} of {} items.",
                        with_commas(static_cast<int64_t>(verdict.canary->items_run)),
                        with_commas(static_cast<int64_t>(verdict.canary->items_planned)));
  }
  return text + fmt::format("\nVerdict: {}\n", name_of(verdict.decision));
}

Value to_value(const Verdict& verdict, const Comparison* comparison) {
  std::vector<std::string> warnings =
      comparison != nullptr ? warnings_of(*comparison) : std::vector<std::string>();
  warnings.insert(warnings.end(), verdict.warnings.begin(), verdict.warnings.end());
  Value::List checks;
  for (const CheckResult& result : verdict.checks) checks.push_back(describe(result));
  Value canary;
  if (const auto& account = verdict.canary) {
    canary = Value::Map{{"seed", account->seed},
                        {"items_run", account->items_run},
                        {"items_planned", account->items_planned}};
  }
  return Value::Map{{"format", kRunFormat},
                    {"verdict", name_of(verdict.decision)},
                    {"policy", verdict.policy_file},
                    {"confidence", verdict.confidence},
                    {"baseline", describe(verdict.baseline)},
                    {"candidate", describe(verdict.candidate)},
                    {"stopped_early", verdict.canary && verdict.canary->stopped_early()},
                    {"canary", canary},
                    {"warnings", Value::list_of(warnings)},
                    {"checks", std::move(checks)}};
}

}  // namespace assay

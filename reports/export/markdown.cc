#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "reports/export/escape.h"
#include "reports/export/exports.h"
#include "reports/export/wording.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

using escape::markdown;
using wording::signed_figure;
using Lines = std::vector<std::string>;

constexpr size_t kMostLines = 40;      // of a table or a list
constexpr size_t kMostBytes = 60'000;  // a comment on GitHub holds 65,536 characters

std::string count(size_t number) { return with_commas(static_cast<int64_t>(number)); }

// Nothing if there are no lines.
std::string block(std::string_view head, Lines lines) {
  if (lines.empty()) return "";
  const size_t hidden = lines.size() - std::min(lines.size(), kMostLines);
  lines.resize(lines.size() - hidden);
  return fmt::format("{}{}\n\n{}", head, join(lines, "\n"),
                     hidden > 0 ? fmt::format("{} more are in the report.\n\n", count(hidden)) : "");
}

std::string row(const Lines& cells) { return "| " + join(cells, " | ") + " |"; }

std::string span_of(const std::optional<Interval>& interval) {
  return interval ? signed_figure(interval->low) + " to " + signed_figure(interval->high) : "-";
}

std::string_view headline_of(Decision decision) {
  if (decision == Decision::pass) return "✅ The candidate passes the gate";
  return decision == Decision::fail ? "❌ The candidate fails the gate" : "❓ The gate is inconclusive";
}

std::string result_of(const CheckResult& result) {
  const Decision decision = result.finding.decision;
  if (result.check.advisory) return fmt::format("{} (advisory)", name_of(decision));
  return decision == Decision::pass ? "pass" : fmt::format("**{}**", name_of(decision));
}

// What decided comes first, so that it is never cut.
std::vector<const CheckResult*> worst_first(const Verdict& verdict) {
  std::vector<const CheckResult*> results;
  results.reserve(verdict.checks.size());
  for (const CheckResult& result : verdict.checks) results.push_back(&result);
  std::ranges::stable_sort(results, std::greater(), [](const CheckResult* result) {
    const Decision decision = result->finding.decision;
    return std::pair(result->check.advisory ? Decision::pass : decision, decision);
  });
  return results;
}

// In the terms of the check's limit: a difference, a ratio, or the value itself.
std::pair<std::string, std::string> difference_cells(const CheckResult& result) {
  const Finding& finding = result.finding;
  if (finding.drift) return {"drift " + signed_figure(*finding.drift), span_of(finding.drift_bounds)};
  const bool is_on_change =
      result.check.kind == CheckKind::drift
          ? !finding.ratio && !result.check.min && !result.check.max
          : result.check.kind == CheckKind::suite && (finding.bounds || !finding.value_bounds);
  if (is_on_change || finding.difference.items == 0)
    return {finding.difference.items > 0 ? signed_figure(finding.difference.delta) : "-",
            span_of(finding.bounds)};
  if (result.check.min_ratio || result.check.max_ratio)
    return {"ratio " + figure(finding.ratio), figure(finding.ratio_bounds)};
  return {"value " + figure(finding.difference.candidate), figure(finding.value_bounds)};
}

std::string changes_block(const std::vector<Change>& changes) {
  Lines rows;
  for (const Change& change : changes)
    rows.push_back(row({markdown(change.what), markdown(change.baseline), markdown(change.candidate)}));
  return block("| Changed | Baseline | Candidate |\n|---|---|---|\n", std::move(rows));
}

std::string warnings_block(Lines warnings) {
  for (std::string& warning : warnings) warning = "- ⚠️ " + markdown(warning);
  return block("", std::move(warnings));
}

std::string verdict_section(const Verdict& verdict) {
  Lines reasons;
  Lines rows;
  for (const CheckResult* result : worst_first(verdict)) {
    const Finding& finding = result->finding;
    const std::string name = markdown(result->check.name());
    if (finding.decision != Decision::pass)
      reasons.push_back(fmt::format("- {}, {}: {}", result_of(*result), name, markdown(finding.reason)));
    const auto [difference, bounds] = difference_cells(*result);
    rows.push_back(row({result_of(*result), name, markdown(result->check.demand()), difference, bounds,
                        count(finding.difference.items)}));
  }
  std::string text = fmt::format("## {}\n\n", headline_of(verdict.decision)) + block("", std::move(reasons));
  if (verdict.canary && verdict.canary->stopped_early()) {
    text += fmt::format("The run stopped early, after {} of {} items.\n\n", count(verdict.canary->items_run),
                        count(verdict.canary->items_planned));
  }
  return text +
         block(fmt::format("| Result | Check | Demand | Difference | One-sided {:g}% bounds | Items "
                           "|\n|---|---|---|--:|--:|--:|\n",
                           100 * verdict.confidence),
               std::move(rows)) +
         changes_block(verdict.changes) + warnings_block(verdict.warnings);
}

std::string metric_row(const std::string& suite, const MetricComparison& each) {
  const Difference& whole = each.whole;
  const bool has_flips = is_mean(each.metric.aggregation);
  return row({markdown(suite), markdown(each.metric.name) + wording::direction_note(each.metric),
              figure(whole.baseline), figure(whole.candidate), signed_figure(whole.delta),
              span_of(whole.ci95), has_flips ? count(whole.worse) : "-",
              has_flips ? count(whole.better) : "-", count(whole.items)});
}

std::string comparison_section(const Comparison& comparison, std::string_view heading) {
  Lines metrics;
  for (const SuiteComparison& suite : comparison.suites) {
    for (const MetricComparison& each : suite.metrics) metrics.push_back(metric_row(suite.name(), each));
  }
  return fmt::format("{} {} against the baseline, {}\n\n", heading, markdown(comparison.candidate->model()),
                     markdown(comparison.baseline->model())) +
         changes_block(comparison.changes) + warnings_block(warnings_of(comparison)) +
         block(
             "| Suite | Metric | Baseline | Candidate | Difference | 95% interval | Worse | Better | Items "
             "|\n"
             "|---|---|--:|--:|--:|--:|--:|--:|--:|\n",
             std::move(metrics));
}

}  // namespace

std::string markdown_summary(std::span<const Comparison> comparisons, const Verdict* verdict) {
  std::string text = verdict != nullptr ? verdict_section(*verdict) : "";
  for (const Comparison& comparison : comparisons)
    text += comparison_section(comparison, verdict != nullptr ? "###" : "##");
  if (text.size() <= kMostBytes) return text;
  text.resize(text.rfind('\n', kMostBytes));
  return text + "\n\nThe rest is in the report.\n\n";
}

}  // namespace assay

// A comparison as JSON and as a table.
#include <fmt/core.h>

#include "base/text.h"
#include "reports/compare/comparison.h"
#include "reports/run/summary.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

Value ids_of(const std::vector<const ItemRecord*>& items) {
  Value::List ids;
  for (const ItemRecord* item : items) ids.emplace_back(item->id);
  return ids;
}

Value describe(const MetricComparison& metric) {
  Value::List slices;
  for (const SliceDifference& slice : metric.slices) {
    Value::Map entry = to_value(slice.difference).map();
    entry.insert(entry.begin(), {{"kind", slice.kind}, {"value", slice.value}});
    entry.emplace_back("holm_p_value", to_value(slice.holm_p_value));
    slices.emplace_back(std::move(entry));
  }
  Value::Map entry = to_value(metric.whole).map();
  entry.insert(entry.end(), {{"direction", metric.metric.direction()}, {"slices", std::move(slices)}});
  return entry;
}

Value describe(const SuiteComparison& suite) {
  Value::Map metrics;
  for (const MetricComparison& metric : suite.metrics)
    metrics.emplace_back(metric.metric.name, describe(metric));
  const Pairing& pairing = suite.pairing;
  return Value::Map{{"items", pairing.pairs.size()},
                    {"metrics", std::move(metrics)},
                    {"missing_metrics", Value::list_of(suite.missing_metrics)},
                    {"removed", ids_of(pairing.removed)},
                    {"changed", ids_of(pairing.changed)},
                    {"failed", ids_of(pairing.failed)},
                    {"added", ids_of(pairing.added)}};
}

Value describe(const Comparison& comparison) {
  Value::List changes;
  for (const auto& [what, baseline, candidate, is_noise] : comparison.changes)
    changes.emplace_back(
        Value::Map{{"what", what}, {"baseline", baseline}, {"candidate", candidate}, {"noise", is_noise}});
  Value::Map suites;
  for (const SuiteComparison& suite : comparison.suites) suites.emplace_back(suite.name(), describe(suite));
  Value::Map entry = name_of(*comparison.candidate);
  entry.insert(entry.end(), {{"changes", std::move(changes)},
                             {"warnings", Value::list_of(warnings_of(comparison))},
                             {"missing_suites", Value::list_of(comparison.missing_suites)},
                             {"added_suites", Value::list_of(comparison.added_suites)},
                             {"suites", std::move(suites)}});
  return entry;
}

TableLine line_of(std::string name, const Metric& metric, const Difference& difference,
                  std::optional<double> p_value) {
  const auto count = [&](size_t number) { return with_commas(static_cast<int64_t>(number)); };
  const bool flips = is_mean(metric.aggregation);
  return {std::move(name),
          label(metric.name),
          figure(difference.baseline),
          figure(difference.candidate),
          figure(difference.delta),
          figure(difference.ci95),
          figure(p_value),
          flips ? count(difference.worse) : "-",
          flips ? count(difference.better) : "-",
          count(difference.items)};
}

}  // namespace

std::string comparison_table(const Comparison& comparison) {
  const std::string baseline = label(comparison.baseline->folder);
  const std::string candidate = label(comparison.candidate->folder);
  std::string text = comparison.baseline->folder == comparison.candidate->folder
                         ? fmt::format("The scores of {}, which is its own baseline\n", candidate)
                         : fmt::format("Comparing {} with the baseline {}\n", candidate, baseline);
  for (const Change& change : comparison.changes) text += "- " + to_string(change) + "\n";
  std::vector<TableLine> lines = {
      {"suite", "metric", "baseline", "candidate", "delta", "95% interval", "p", "worse", "better", "items"}};
  for (const SuiteComparison& suite : comparison.suites) {
    for (const MetricComparison& metric : suite.metrics) {
      lines.push_back(line_of(label(suite.name()), metric.metric, metric.whole, metric.whole.p_value));
      for (const SliceDifference& slice : metric.slices) {
        if (slice.holm_p_value.value_or(1) < kSignificant)
          lines.push_back(
              line_of("  " + label(slice.value), metric.metric, slice.difference, slice.holm_p_value));
      }
    }
  }
  return text + "\n" + align(lines, 2);
}

Value to_value(const Difference& difference) {
  return Value::Map{{"baseline", difference.baseline},
                    {"candidate", difference.candidate},
                    {"delta", difference.delta},
                    {"stderr", to_value(difference.standard_error)},
                    {"ci95", to_value(difference.ci95)},
                    {"p_value", to_value(difference.p_value)},
                    {"detectable", to_value(difference.detectable)},
                    {"worse", difference.worse},
                    {"better", difference.better},
                    {"items", difference.items},
                    {"method", difference.method}};
}

Value to_value(std::span<const Comparison> comparisons) {
  Value::List candidates;
  for (const Comparison& comparison : comparisons) candidates.push_back(describe(comparison));
  return Value::Map{{"format", kRunFormat},
                    {"baseline", name_of(*comparisons.front().baseline)},
                    {"candidates", std::move(candidates)}};
}

}  // namespace assay

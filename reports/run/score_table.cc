#include "reports/run/score_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

constexpr size_t kMostSlicesShown = 12;

// As one rail's rate is of its policy's.
bool is_a_part(const Metric& metric, const std::vector<Metric>& metrics) {
  return std::ranges::any_of(metrics,
                             [&](const Metric& whole) { return metric.name.starts_with(whole.name + ","); });
}

void add_lines(std::vector<TableLine>& lines, std::string name, const std::vector<Metric>& metrics,
               const Group& group, bool is_slice = false) {
  for (size_t i = 0; i < metrics.size(); ++i) {
    if (is_slice && (group.scored[i] == 0 || is_a_part(metrics[i], metrics))) continue;
    const auto& [value, error, interval] = group.estimates[i];
    lines.push_back({std::exchange(name, ""), label(metrics[i].name), figure(value), figure(error),
                     figure(interval), with_commas(static_cast<int64_t>(group.scored[i]))});
  }
}

std::string problems_of(const Group& group) {
  std::vector<std::string> counts;
  if (group.errors > 0) counts.push_back(fmt::format("{} error", group.errors));
  for (const auto& [problem, items] : group.problems)
    counts.push_back(fmt::format("{} {}", items, label(problem)));
  if (counts.empty()) return "";
  return fmt::format("{}, of {} items: {}\n", label(group.name), group.items, join(counts, ", "));
}

}  // namespace

std::string score_table(std::span<const SuiteSummary> suites) {
  std::vector<TableLine> lines = {{"suite", "metric", "value", "stderr", "95% interval", "items"}};
  for (const SuiteSummary& suite : suites) {
    add_lines(lines, label(suite.whole.name), suite.metrics, suite.whole);
    for (const Slicing& slicing : suite.slicings) {
      if (slicing.groups.size() < 2 || slicing.groups.size() > kMostSlicesShown) continue;
      for (const Group& group : slicing.groups)
        add_lines(lines, "  " + label(group.name), suite.metrics, group, true);
    }
  }
  std::string problems;
  for (const SuiteSummary& suite : suites) problems += problems_of(suite.whole);
  std::string bias;
  for (const SuiteSummary& suite : suites) {
    if (!suite.bias.empty()) bias += "\n" + bias_table(suite.whole.name, suite.bias);
  }
  return align(lines, 2) + bias + (problems.empty() ? "" : "\n" + problems);
}

}  // namespace assay

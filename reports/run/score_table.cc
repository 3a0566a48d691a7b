#include "reports/run/score_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace assay {
namespace {

constexpr size_t kMostSlicesShown = 12;
constexpr size_t kTextColumns = 2;  // the rest are numbers, and align to the right

using Line = std::array<std::string, 6>;

std::string figure(double value) {
  if (std::isnan(value)) return "-";
  return value < 1e6 ? fmt::format("{:.4f}", value) : fmt::format("{:.4e}", value);
}

// Names come from users' files. One that is not plain is shown in quotes, so that it cannot pass for anything
// else.
std::string label(const std::string& name) {
  const std::string quoted = excerpt(name);
  const bool plain = !name.empty() && quoted == "'" + name + "'" && name[0] != ':' && name[0] != '#';
  return plain ? name : quoted;
}

void add_lines(std::vector<Line>& lines, std::string name, const std::vector<Metric>& metrics,
               const Group& group) {
  for (size_t i = 0; i < metrics.size(); ++i) {
    const auto& [value, error, interval] = group.estimates[i];
    lines.push_back({std::exchange(name, ""), label(metrics[i].name), figure(value),
                     error ? figure(*error) : "-",
                     interval ? figure(interval->low) + " to " + figure(interval->high) : "-",
                     with_commas(static_cast<int64_t>(group.scored[i]))});
  }
}

std::string align(const std::vector<Line>& lines) {
  std::array<size_t, std::tuple_size_v<Line>> widths{};
  for (const Line& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], count_code_points(line[i]));
  }
  std::string text;
  for (const Line& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - count_code_points(line[i]), ' ');
      text += i < kTextColumns ? line[i] + padding : padding + line[i];
      text += i + 1 < line.size() ? "  " : "\n";
    }
  }
  return text;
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
  std::vector<Line> lines = {{"suite", "metric", "value", "stderr", "95% interval", "items"}};
  for (const SuiteSummary& suite : suites) {
    add_lines(lines, label(suite.whole.name), suite.metrics, suite.whole);
    for (const Slicing& slicing : suite.slicings) {
      if (slicing.groups.size() < 2 || slicing.groups.size() > kMostSlicesShown) continue;
      for (const Group& group : slicing.groups)
        add_lines(lines, "  " + label(group.name), suite.metrics, group);
    }
  }
  std::string problems;
  for (const SuiteSummary& suite : suites) problems += problems_of(suite.whole);
  return align(lines) + (problems.empty() ? "" : "\n" + problems);
}

}  // namespace assay

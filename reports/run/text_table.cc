#include "reports/run/text_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace assay {

std::string align(const std::vector<TableLine>& lines, size_t text_columns) {
  std::vector<size_t> widths(lines.front().size());
  for (const TableLine& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], count_code_points(line[i]));
  }
  std::string text;
  for (const TableLine& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - count_code_points(line[i]), ' ');
      text += i < text_columns ? line[i] + padding : padding + line[i];
      text += i + 1 < line.size() ? "  " : "\n";
    }
  }
  return text;
}

std::string figure(std::optional<double> value) {
  if (!value || std::isnan(*value)) return "-";
  return std::abs(*value) < 1e6 ? fmt::format("{:.4f}", *value) : fmt::format("{:.4e}", *value);
}

std::string figure(const std::optional<Interval>& interval) {
  return interval ? figure(interval->low) + " to " + figure(interval->high) : "-";
}

std::string label(const std::string& name) {
  const std::string quoted = excerpt(name);
  const bool plain = !name.empty() && quoted == "'" + name + "'" && name.find_first_of(":# ") != 0;
  return plain ? name : quoted;
}

}  // namespace assay

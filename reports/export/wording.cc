#include "reports/export/wording.h"

#include <fmt/core.h>

#include <set>

#include "reports/export/escape.h"
#include "reports/run/text_table.h"

namespace assay::wording {

std::vector<std::string> unique_names(const Verdict& verdict) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const CheckResult& result : verdict.checks) {
    const std::string plain = escape::printable(result.check.name());
    std::string name = plain;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{} #{}", plain, copy);
    names.push_back(std::move(name));
  }
  return names;
}

std::string direction_note(const Metric& metric) {
  if (metric.neutral) return fmt::format(" (best at {})", *metric.neutral);
  return metric.lower_is_better ? " (lower is better)" : "";
}

std::string signed_figure(double value) { return (value > 0 ? "+" : "") + figure(value); }

}  // namespace assay::wording

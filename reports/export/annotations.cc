#include <fmt/core.h>

#include "reports/export/escape.h"
#include "reports/export/exports.h"

namespace assay {
namespace {

std::string annotation(const CheckResult& result) {
  const auto& [file, line] = result.check.place;
  const std::string place =
      line > 0 ? fmt::format("file={},line={},", escape::command_property(file), line) : "";
  const std::string title = fmt::format("{}{}: {}", result.check.advisory ? "advisory, " : "",
                                        name_of(result.finding.decision), result.check.name());
  // A log shows the message without its title.
  return fmt::format("::{} {}title={}::{}\n", result.check.advisory ? "warning" : "error", place,
                     escape::command_property(title),
                     escape::command_message(result.check.name() + ": " + result.finding.reason));
}

}  // namespace

std::string github_annotations(const Verdict& verdict) {
  std::string lines;
  // Failures first, since GitHub shows only about ten of each kind.
  for (const Decision decision : {Decision::fail, Decision::inconclusive}) {
    for (const CheckResult& result : verdict.checks) {
      if (result.finding.decision == decision) lines += annotation(result);
    }
  }
  return lines;
}

}  // namespace assay

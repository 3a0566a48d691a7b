#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/log.h"
#include "base/yaml.h"
#include "harness/cli/commands.h"
#include "harness/drift/measure.h"
#include "harness/gate/plan.h"
#include "harness/gate/publishing.h"
#include "reports/gate/drift_check.h"
#include "reports/gate/gate.h"

namespace assay {
namespace {

// The checks of drift in a policy that may have others, for `gate`.
Policy read_drift_policy(const Field& root) {
  Policy policy = read_policy(root);
  if (std::erase_if(policy.checks, [](const Check& check) { return check.kind != CheckKind::drift; }) > 0)
    log_warning(policy.file + ": only its checks of drift are made; `assay gate` makes them all");
  if (std::ranges::all_of(policy.checks, &Check::advisory))
    throw bad_input({policy.file}, "it has no check of drift that could fail",
                    "Add one, such as {drift: topic}.");
  return policy;
}

}  // namespace

Decision drift_command(const RunOptions& given, const GivenFlags& flags) {
  if (given.out) remove_verdict(*given.out);
  RunOptions options = given;
  std::optional<Policy> policy;
  if (!given.policy.empty()) {
    const Field root = yaml_document(read_text_file(given.policy), given.policy);
    policy = read_drift_policy(root);
    options = read_log_options(root, flags);
  }
  if (given.runs.size() == 2) {
    options.drift.baseline = given.runs[0];
    options.drift.candidate = given.runs[1];
  } else if (!given.runs.empty() || options.drift.baseline.empty() || options.drift.candidate.empty()) {
    throw bad_input({}, "`drift` takes two logs", "Name the baseline's, and then the candidate's.");
  }
  const LogDrift drift = measure_drift(options);
  if (!policy) policy = policy_against_any(drift);
  if (policy->checks.empty())
    throw bad_input({options.drift.candidate}, "the two logs have no figure in common",
                    "Give each at least two exchanges, logged in the same way.");

  Verdict verdict = decide(*policy, Evidence{.drift = &drift});
  const Bulletin bulletin = bulletin_of(drift, verdict);
  verdict.warnings = bulletin.cautions;
  for (const std::string& warning : verdict.warnings) log_warning(warning);
  const std::filesystem::path folder = output_folder(given, "drift");
  write_drift(drift, folder);
  fmt::print("{}", bulletin_text(bulletin));
  publish({}, &verdict, folder, bulletin_page(bulletin));
  return verdict.decision;
}

}  // namespace assay

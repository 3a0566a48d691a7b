#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/machine.h"
#include "base/thread_pool.h"
#include "base/yaml.h"
#include "guardrails/cases.h"
#include "guardrails/nemo/import.h"
#include "harness/cli/commands.h"
#include "harness/cli/json_lines.h"
#include "harness/guard/fit_run.h"
#include "harness/guard/policies.h"
#include "harness/guard/trial.h"
#include "reports/export/escape.h"
#include "reports/run/score_table.h"

namespace assay {
namespace {

// Enough to keep a judge's batches full, and few enough that results soon show.
constexpr size_t kLinesAtOnce = 256;

std::shared_ptr<const guard::Policy> policy_of(const RunOptions& options) {
  if (options.policy.empty())
    throw bad_input({}, "no policy was given",
                    "Add --policy with pii, injection, default, a YAML file or a NeMo Guardrails folder.");
  return open_policy(options.policy, {"--policy"}, options);
}

void announce_buffering(const guard::Policy& policy) {
  std::ranges::for_each(guard::buffering_notices(policy), log_info);
}

}  // namespace

void guard_check_command(const RunOptions& options) {
  const auto policy = policy_of(options);
  if (options.guard.stage == guard::Stage::output) announce_buffering(*policy);
  if (policy->rails(options.guard.stage).empty())
    log_warning(fmt::format("{} has no {} rail", policy->name, name_of(options.guard.stage)));
  std::vector<guard::Case> cases;
  for (const Field& line : read_input_lines()) cases.push_back(guard::read_case(line, options.guard.stage));
  const auto audit = open_audit_log(options.guard);

  ThreadPool pool(options.engine.threads.value_or(usable_cores()));
  for (size_t first = 0; first < cases.size(); first += kLinesAtOnce) {
    std::vector<guard::Review> reviews(std::min(kLinesAtOnce, cases.size() - first));
    pool.for_each(reviews.size(),
                  [&](size_t i, size_t /*worker*/) { reviews[i] = review(*policy, cases[first + i]); });
    for (size_t i = 0; i < reviews.size(); ++i) {
      if (audit) audit->record(*policy, cases[first + i], reviews[i]);
      print_line(to_value(reviews[i], cases[first + i]));
    }
  }
}

void guard_eval_command(const RunOptions& options) {
  const std::vector<LabelledSet> sets = read_labelled(options);
  const RunOutcome outcome = try_policy(*policy_of(options), sets, options);
  fmt::print("{}", score_table(outcome.summaries));
  outcome.expect_no_errors();
}

void guard_fit_command(const RunOptions& options) {
  fmt::print("{}", fit_rail(read_labelled(options), options));
}

void guard_import_command(const RunOptions& options) {
  fmt::print("{}", to_yaml(guard::import_nemo(options.runs.front())));
}

bool guard_test_command(const RunOptions& options) {
  const auto policy = policy_of(options);
  announce_buffering(*policy);
  if (policy->tests.empty())
    throw bad_input({policy->name}, "it has no tests",
                    "List some under `tests`, as in {text: Hello, expect: allow}.");
  size_t passed = 0;
  for (const Field& test : policy->tests) {
    const std::string failure = failure_of(guard::read_test(test), *policy);
    passed += failure.empty() ? 1 : 0;
    if (!failure.empty()) fmt::print("{}\n", escape::printable(to_string(test.place()) + ": " + failure));
  }
  fmt::print("{} of {} tests pass\n", passed, policy->tests.size());
  return passed == policy->tests.size();
}

bool guard_verify_command(const RunOptions& options) {
  if (options.runs.empty() && options.guard.audit.empty())
    throw bad_input({}, "no log was given", "Name its file.");
  const std::string& path = options.runs.empty() ? options.guard.audit : options.runs.front();
  const auto [end, problem, is_torn] = guard::verify_audit_log(path);
  if (is_torn)
    log_warning(fmt::format("{}:{}: this unfinished line is no entry; a kill may have left it", path,
                            end.entries + 1));
  if (problem.empty()) {
    fmt::print("{}: {} entries, all intact. The last hash is {}\n", path, end.entries, end.hash);
  } else {
    fmt::print("{}:{}: {}\n", path, end.entries + 1, problem);
  }
  return problem.empty();
}

}  // namespace assay

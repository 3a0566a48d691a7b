#include <fmt/core.h>

#include "harness/cli/commands.h"
#include "harness/run/runner.h"
#include "reports/run/score_table.h"

namespace assay {

void run_command(const RunOptions& options) {
  if (options.suites.empty()) {
    throw bad_input({}, "no suite was given", "Add --suite starter, or see `assay suites` for the others.");
  }
  const RunOutcome outcome = Runner(options, load_suites(options)).run_all();
  fmt::print("{}", score_table(outcome.summaries));
  if (outcome.errors.empty()) return;
  throw run_failure({outcome.run.folder},
                    fmt::format("{} items failed, and are left out of the scores. The first is {}",
                                outcome.errors.size(), outcome.errors.front()),
                    fmt::format("Repeat the command with --out {} to try those again.", outcome.run.folder));
}

}  // namespace assay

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
  outcome.expect_no_errors();
}

}  // namespace assay

#include <fmt/core.h>

#include "harness/cli/commands.h"
#include "harness/run/run.h"
#include "reports/score_table.h"

namespace assay {

void run_command(const RunOptions& options) {
  if (options.suites.empty()) {
    throw bad_input({}, "no suite was given", "Add --suite starter, or see `assay suites` for the others.");
  }
  fmt::print("{}", score_table(run_suites(options)));
}

}  // namespace assay

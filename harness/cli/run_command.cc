#include <fmt/core.h>

#include "base/log.h"
#include "harness/cli/commands.h"
#include "harness/cluster/cluster_run.h"
#include "harness/run/runner.h"
#include "reports/html/pages.h"
#include "reports/run/score_table.h"

namespace assay {

void run_command(const RunOptions& options) {
  if (options.suites.empty()) {
    throw bad_input({}, "no suite was given", "Add --suite starter, or see `assay suites` for the others.");
  }
  const std::optional<RunOutcome> outcome = run_as_launched(options);
  if (!outcome) return;
  fmt::print("{}", score_table(outcome->summaries));
  outcome->expect_no_errors();
}

void merge_command(const RunOptions& options) {
  auto [manifest, run, summaries] = merge_runs(options.runs);
  run.folder = options.out ? *options.out : new_run_folder(run.model());
  RunFolder(run.folder, manifest).finish(run, run_page(run));
  log_info(fmt::format("Merged {} shards. The results are in {}", options.runs.size(), run.folder));
  fmt::print("{}", score_table(summaries));
  if (const std::vector<std::string> errors = errors_in(run); !errors.empty()) {
    throw run_failure(
        {run.folder},
        fmt::format("{} items failed in their shards, and are left out of the scores. The first is {}",
                    errors.size(), errors.front()),
        "Repeat those shards' commands, and then this one.");
  }
}

}  // namespace assay

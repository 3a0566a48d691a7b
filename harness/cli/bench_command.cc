#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "harness/cli/commands.h"
#include "harness/gate/publishing.h"
#include "harness/load/bench_run.h"
#include "harness/run/runner.h"
#include "reports/html/pages.h"

namespace assay {

void bench_command(const RunOptions& options) {
  std::vector<Load> loads = options.load.loads();
  for (Load& load : loads) load.seed = options.suite.seed;
  LoadTarget target(options, loads);
  const std::filesystem::path folder = options.out ? *options.out : new_run_folder(target.identity().name);
  const Bench bench = run_bench(target, loads, folder);
  fmt::print("{}", bench_table(bench));
  log_info("The timings are in " + (folder / "bench.json").string());
  write_report_beside_any_run(folder, "bench", bench_page(bench));

  const auto all_failed = [](const LoadPoint& point) {
    return std::ranges::all_of(point.timings, &RequestTiming::failed);
  };
  if (std::ranges::all_of(bench.points, all_failed))
    throw run_failure({target.identity().server}, "every request failed", "Check the server's log.");
}

}  // namespace assay

#include "harness/load/bench_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "harness/load/rate_search.h"
#include "reports/load/figures.h"

namespace assay {
namespace {

constexpr double kNoticeable = 0.1;

// What would mislead a reader who saw only the figures.
void warn_of_flaws(const LoadPoint& point) {
  const Load& load = point.load;
  const auto warn = [&](const std::string& flaw) {
    log_warning(fmt::format("at {}, {}", pace_of(load), flaw));
  };
  const auto figure = [&](const char* name) { return figure_of(point, name).value_or(0); };
  const auto failed = std::ranges::find_if(point.timings, &RequestTiming::failed);
  if (failed != point.timings.end())
    warn(fmt::format("{:.0f} of {} requests failed; the first: {}", figure("errors"), load.requests,
                     failed->error));
  if (figure("error_rate") == 1) return;

  if (figure("output_tokens_mean") < (1 - kNoticeable) * static_cast<double>(load.output_tokens)) {
    warn(fmt::format("the server ended replies after {:.1f} tokens on average, not {}",
                     figure("output_tokens_mean"), load.output_tokens));
  }
  if (figure("tokens_drafted") > 0 && load.prompts.empty())
    warn("replies to made-up prompts are unlike real ones, and so is the acceptance rate; give --prompts");
  const double lag = figure("send_lag_p99_ms");
  if (load.concurrency == 0 && lag > 5 && lag > kNoticeable * figure("ttft_p99_ms"))
    warn(fmt::format("this machine sent requests up to {:.0f} ms late, which counts as latency", lag));
}

}  // namespace

Bench run_bench(LoadTarget& target, std::span<const Load> loads, const std::filesystem::path& folder) {
  make_folders(folder);
  Bench bench{.native_speed = target.identity().native_speed};
  const auto measure = [&](const Load& load) {
    warn_of_flaws(bench.points.emplace_back(target.apply(load)));
    bench.description = target.description();
    write_bench(bench, folder);
    return bench.points.back();
  };
  for (const Load& load : loads) {
    if (!load.rate && load.requests < load.concurrency) {
      log_warning(fmt::format("{} requests cannot keep {} streams busy; raise --requests", load.requests,
                              load.concurrency));
    }
    target.warm_up(load);
    if (load.finds_rate) {
      bench.searches.push_back(find_rate(load, measure));
      write_bench(bench, folder);
    } else {
      measure(load);
    }
  }
  return bench;
}

void write_bench(const Bench& bench, const std::filesystem::path& folder) {
  make_folders(folder);
  write_file_atomically(folder / "bench.json", to_json(to_value(bench), 2) + "\n");
}

}  // namespace assay

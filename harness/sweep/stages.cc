#include "harness/sweep/stages.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "harness/fidelity/measure.h"
#include "harness/load/bench_run.h"
#include "harness/run/runner.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

Value run_loads(const SweepMatrix& matrix, const RunOptions& options, const fs::path& folder) {
  LoadTarget target(options, matrix.loads);
  const Bench bench = run_bench(target, matrix.loads, folder);
  for (const LoadPoint& point : bench.points) {
    if (!std::ranges::all_of(point.timings, &RequestTiming::failed)) return bench.description;
  }
  throw run_failure({}, "every request failed, the first with " + bench.points.at(0).timings.at(0).error, "");
}

Value run_fidelity(const SweepMatrix& matrix, RunOptions options, const fs::path& folder) {
  options.fidelity = matrix.fidelity;
  options.fidelity.scans_layers &= options.engine.quantization.code.has_value();
  options.suite.limit = matrix.fidelity_windows;
  const Fidelity fidelity = measure_fidelity(unquantized(options), options);
  write_file_atomically(folder / "fidelity.json", to_json(to_value(fidelity), 2) + "\n");
  return fidelity.description;
}

// A run's `settings` hold one value for all its suites, so they get those that the suites agree on.
template <class T>
void adopt_if_shared(const SweepMatrix& matrix, T SuiteOptions::*member, SuiteOptions& options) {
  const T& first = matrix.suites.front().options.suite.*member;
  if (std::ranges::all_of(matrix.suites,
                          [&](const SuiteSetup& each) { return each.options.suite.*member == first; }))
    options.*member = first;
}

Value run_suites(const SweepMatrix& matrix, RunOptions options, const fs::path& folder) {
  options.out = folder;
  for (const SuiteSetup& each : matrix.suites) options.suites.push_back(each.options.suites.front());
  const auto adopt = [&](auto... members) { (adopt_if_shared(matrix, members, options.suite), ...); };
  using S = SuiteOptions;
  adopt(&S::data, &S::shots, &S::limit, &S::seed, &S::answer_format, &S::chat, &S::system,
        &S::generated_choices);

  const RunOutcome outcome = Runner(options, load_suites(matrix)).run_all();
  if (outcome.errors.empty()) return outcome.run.description;
  throw run_failure(
      {}, fmt::format("{} items failed, the first being {}", outcome.errors.size(), outcome.errors.front()),
      "");
}

}  // namespace

bool has_stage(const SweepMatrix& matrix, const CellSetup& setup, Stage stage) {
  if (stage == Stage::bench) return !matrix.loads.empty();
  // Random weights have nothing but speed, and a server shows no logits.
  if (setup.options.engine.random_weights) return false;
  if (stage == Stage::run) return !matrix.suites.empty();
  return !matrix.fidelity.text.empty() && !is_server_url(setup.options.model);
}

std::vector<Suite> load_suites(const SweepMatrix& matrix) {
  std::vector<Suite> suites;
  for (const SuiteSetup& each : matrix.suites) {
    for (Suite& suite : load_suites(each.options)) {
      if (std::ranges::count(suites, suite.name, &Suite::name) > 0)
        throw bad_input(each.options.suites_origin, excerpt(suite.name) + " is in the sweep twice",
                        "Name its subsets in one entry, as in \"mmlu:anatomy,mmlu:virology\".");
      suites.push_back(std::move(suite));
    }
  }
  return suites;
}

Value run_stage(const SweepMatrix& matrix, const CellSetup& setup, Stage stage, const fs::path& folder) {
  const Value description = stage == Stage::bench      ? run_loads(matrix, setup.options, folder)
                            : stage == Stage::fidelity ? run_fidelity(matrix, setup.options, folder)
                                                       : run_suites(matrix, setup.options, folder);
  return at(description, {"model", "digests"});
}

}  // namespace assay

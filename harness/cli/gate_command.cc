#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/log.h"
#include "base/yaml.h"
#include "harness/cli/commands.h"
#include "harness/gate/candidate.h"
#include "harness/gate/publishing.h"
#include "harness/run/runner.h"
#include "reports/gate/forecast.h"
#include "reports/gate/gate.h"

namespace assay {
namespace {

void expect_both_sides(const RunOptions& options) {
  if (options.policy.empty())
    throw bad_input({}, "no policy was given", "Add --policy with a YAML file of checks.");
  if (options.baseline.empty())
    throw bad_input({}, "no baseline was given", "Add --baseline with a run's folder.");
  if (options.candidate.empty() == options.model.empty())
    throw bad_input({}, "a gate takes one candidate",
                    "Give either --candidate with a run's folder, or --model to run one now.");
}

void expect_whole_baseline(const Run& baseline) {
  const Value* canary = baseline.description.find("canary");
  const Value* stopped = canary != nullptr ? canary->find("stopped_early") : nullptr;
  if (stopped == nullptr || *stopped != Value(true)) return;
  throw bad_input({baseline.folder}, "this run stopped early, so it has only some of its suites' items",
                  "Make the baseline with `assay run`, or with --no-early-stop.");
}

// A checkpoint's digests show whether it has changed, but nothing shows what stands behind a URL.
void expect_no_stale_answers(const RunOptions& options, const std::filesystem::path& candidate) {
  if (std::error_code absent; !is_server_url(options.model) || !exists(candidate / "run.json", absent))
    return;
  for (const SuiteRun& suite : read_run(candidate).suites) {
    if (std::ranges::any_of(suite.items, [](const ItemRecord& item) { return !item.error.empty(); })) return;
  }
  throw bad_input({candidate}, "this holds a finished run, and the server's model may have changed since",
                  "Delete it or choose another --out; or gate that run with --candidate.");
}

void warn_of_futile_checks(const Policy& policy, const Run& baseline, const Canary* canary) {
  for (const std::string& sentence : futile_checks(policy, baseline, canary)) log_warning(sentence);
}

Decision conclude(const Policy& policy, Run baseline, Run candidate, const Canary* canary,
                  const RunOptions& options, const std::filesystem::path& folder) {
  Comparison comparison = compare(baseline, candidate);
  const Verdict verdict = decide(policy, comparison, canary);
  if (options.no_text) remove_text(comparison, baseline, candidate);
  publish({&comparison, 1}, &verdict, folder);
  return verdict.decision;
}

// Returns the records that it went by. The folder may hold more, from an earlier gate.
std::vector<ItemRecord> fly(Canary& canary, Runner& runner) {
  std::vector<ItemRecord> flown;
  ProgressLine progress("Gating");
  for (auto wave = canary.next_wave(); !wave.empty(); wave = canary.next_wave()) {
    const CanaryAccount account = canary.account();
    progress.update(static_cast<int64_t>(account.items_run), static_cast<int64_t>(account.items_planned),
                    fmt::format("undecided after {} of {} items", account.items_run, account.items_planned));
    std::vector<ItemRecord> records = runner.run_some(wave);
    canary.add(records);
    std::ranges::move(records, std::back_inserter(flown));
  }
  return flown;
}

Decision gate_model(const Policy& policy, Run baseline, RunOptions options) {
  const uint32_t order_seed = options.suite.seed;
  std::vector<Suite> suites = suites_like(baseline, policy, options);
  if (suites.empty()) {
    warn_of_futile_checks(policy, baseline, nullptr);
    throw bad_input({policy.file},
                    "none of its suites is one that the baseline ran and that can be found here",
                    "Mend their names, or say where they are with --suite.");
  }
  // The others are not run, and so are not missing either.
  std::erase_if(baseline.suites, [&](const SuiteRun& suite) {
    return std::ranges::count(policy.checks, suite.name, &Check::suite) == 0;
  });
  const std::filesystem::path folder = output_folder(options, "gate");
  options.out = folder / "candidate";
  expect_no_stale_answers(options, folder / "candidate");
  options.engine.keeps_shared_prefixes = options.stops_early;

  Runner runner(options, std::move(suites));
  const Run planned = runner.plan();
  expect_comparable(baseline, planned);
  if (!options.stops_early) {
    warn_of_futile_checks(policy, baseline, nullptr);
    return conclude(policy, std::move(baseline), runner.run_all().run, nullptr, options, folder);
  }
  Canary canary(policy, baseline, planned, order_seed);
  warn_of_futile_checks(policy, baseline, &canary);
  std::vector<ItemRecord> flown = fly(canary, runner);
  Run candidate = runner
                      .finish({{"canary", Value::Map{{"seed", order_seed},
                                                     {"stopped_early", canary.account().stopped_early()}}}})
                      .run;
  for (SuiteRun& suite : candidate.suites) suite.items.clear();
  for (ItemRecord& item : flown)
    std::ranges::find(candidate.suites, item.suite, &SuiteRun::name)->items.push_back(std::move(item));
  return conclude(policy, canary.trim(baseline), std::move(candidate), &canary, options, folder);
}

}  // namespace

Decision gate_command(const RunOptions& options) {
  if (options.out) remove_verdict(*options.out);
  expect_both_sides(options);
  const Policy policy = read_policy(yaml_document(read_text_file(options.policy), options.policy));
  Run baseline = read_run(options.baseline);
  expect_whole_baseline(baseline);
  if (options.candidate.empty()) return gate_model(policy, std::move(baseline), options);
  Run candidate = read_run(options.candidate);
  expect_comparable(baseline, candidate);
  warn_of_futile_checks(policy, baseline, nullptr);
  return conclude(policy, std::move(baseline), std::move(candidate), nullptr, options,
                  output_folder(options, "gate"));
}

}  // namespace assay

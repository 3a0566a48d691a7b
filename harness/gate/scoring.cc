#include "harness/gate/scoring.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "harness/gate/suites.h"
#include "reports/gate/forecast.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

void expect_whole_baseline(const Run& baseline) {
  if (at(baseline.description, {"canary", "stopped_early"}) != Value(true)) return;
  throw bad_input({baseline.folder}, "this run stopped early, so it has only some of its suites' items",
                  "Make the baseline with `assay run`, or with --no-early-stop.");
}

// A checkpoint's digests show whether it has changed, but nothing shows what stands behind a URL.
bool holds_stale_answers(const RunOptions& options, const fs::path& folder) {
  if (std::error_code absent; !is_server_url(options.model) || !exists(folder / "run.json", absent))
    return false;
  return std::ranges::all_of(read_run(folder).suites, [](const SuiteRun& suite) {
    return std::ranges::all_of(suite.items, [](const ItemRecord& item) { return item.error.empty(); });
  });
}

bool can_continue(Runner& runner) {
  try {
    runner.run_some({});
    return true;
  } catch (const Error& error) {
    const fs::path file = fs::path(error.place().file).filename();
    if (error.fault() == Fault::input && (file == "manifest.json" || file == "items.jsonl")) return false;
    throw;
  }
}

void set_aside(const fs::path& folder, std::string_view why) {
  fs::path aside;
  for (int number = 1; aside.empty() || exists(aside); ++number)
    aside = fmt::format("{}-old-{}", folder.string(), number);
  fs::rename(folder, aside);
  log_info(
      fmt::format("{} is run anew, since {}. What it held is now {}", folder.string(), why, aside.string()));
}

void warn_of_futile_checks(const Policy& policy, const Run& baseline, const Canary* canary) {
  for (const std::string& sentence : futile_checks(policy, baseline, canary)) log_warning(sentence);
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

}  // namespace

Scoring::Scoring(const GatePlan& plan) : plan_(plan), baseline_{plan.baseline}, candidate_{plan.candidate} {
  for (Part* part : {&baseline_, &candidate_}) {
    if (!part->side.folder.empty()) part->run = read_run(part->side.folder);
  }
  expect_whole_baseline(baseline_.run);
  if (plan.stands_alone) baseline_.run = candidate_.run;
  if (plan.baseline.folder.empty() && !plan.stands_alone) load_suites_of(baseline_, candidate_);
  if (plan.candidate.folder.empty()) load_suites_of(candidate_, baseline_);
  if (baseline_.suites.empty() && candidate_.suites.empty()) {
    expect_comparable(baseline_.run, candidate_.run);
    return;
  }
  // The others are not run, and so are not missing either.
  std::erase_if(baseline_.run.suites, [&](const SuiteRun& suite) {
    return std::ranges::count(plan.policy.checks, suite.name, &Check::suite) == 0;
  });
}

void Scoring::load_suites_of(Part& part, const Part& other) {
  const bool has_pattern = !other.side.folder.empty();
  part.suites = has_pattern ? suites_like(other.run, plan_, part.side, part.options)
                            : suites_to_check(plan_, part.side, part.options);
  if (!part.suites.empty()) return;
  if (!has_pattern)
    throw bad_input({plan_.policy.file}, "no check names any of its suites", "Mend their names.");
  warn_of_futile_checks(plan_.policy, other.run, nullptr);
  throw bad_input(
      {plan_.policy.file},
      fmt::format("none of its suites is one that the {} ran and that can be found here", other.side.role),
      "Mend their names, or say where they are with --suite.");
}

void Scoring::prepare(const fs::path& folder) {
  candidate_.options.engine.keeps_shared_prefixes = candidate_.options.stops_early;
  for (Part* part : {&baseline_, &candidate_}) {
    if (part->suites.empty()) continue;
    const fs::path own = folder / part->side.role;
    part->options.out = own;
    const Side& other = part == &baseline_ ? plan_.candidate : plan_.baseline;
    if (std::error_code absent; plan_.names_a_model && fs::equivalent(own, other.folder, absent))
      throw bad_input(
          {own},
          fmt::format("this is the {}, and the {} would be run in its place", other.role, part->side.role),
          "Choose another --out.");
    if (!plan_.names_a_model && holds_stale_answers(part->options, own))
      throw bad_input({own}, "this holds a finished run, and the server's model may have changed since",
                      "Delete it or choose another --out; or gate that run with --candidate.");
    part->runner = std::make_unique<Runner>(part->options, part->suites);
    part->run = part->runner->plan();
  }
  if (plan_.stands_alone) baseline_.run = candidate_.run;
  expect_comparable(baseline_.run, candidate_.run);
  for (const Check& check : plan_.policy.checks) {
    if (check.kind != CheckKind::suite) continue;
    const std::string lack = what_is_lacking(check, baseline_.run, "baseline");
    if (lack.empty()) {
      expect_it_can_fail(check, scale_of(check, *baseline_.run.find_suite(check.suite)).value_or(Metric()));
    } else if (baseline_.runner || (plan_.stands_alone && candidate_.runner)) {
      throw bad_input(check.place, "this check could never be decided", lack);
    }
  }
}

// A policy is edited and run again into the same folder, so what no longer fits must not stand in the way.
void Scoring::make_way_for(Part& part) const {
  const fs::path folder = part.options.out.value_or("");
  if (!plan_.names_a_model || !RunFolder::holds_a_run(folder)) return;
  const bool is_other = !can_continue(*part.runner);
  if (!is_other && !holds_stale_answers(part.options, folder)) return;
  set_aside(folder, is_other ? "its model or a setting has changed" : "the server's model may have changed");
  part.runner = std::make_unique<Runner>(part.options, part.suites);
}

void Scoring::run() {
  if (baseline_.runner) {
    make_way_for(baseline_);
    baseline_.run = baseline_.runner->run_all().run;
    baseline_.runner.reset();
  }
  if (candidate_.runner) make_way_for(candidate_);
  if (candidate_.runner && plan_.stands_alone) {
    baseline_.run = candidate_.run = candidate_.runner->run_all().run;
    warn_of_futile_checks(plan_.policy, baseline_.run, nullptr);
  } else if (candidate_.runner && candidate_.options.stops_early) {
    fly_canary();
  } else {
    warn_of_futile_checks(plan_.policy, baseline_.run, nullptr);
    if (candidate_.runner) candidate_.run = candidate_.runner->run_all().run;
  }
  candidate_.runner.reset();
}

void Scoring::fly_canary() {
  whole_baseline_ = std::move(baseline_.run);
  planned_ = std::move(candidate_.run);
  Canary& canary = canary_.emplace(plan_.policy, whole_baseline_, planned_, plan_.order_seed);
  warn_of_futile_checks(plan_.policy, whole_baseline_, &canary);
  std::vector<ItemRecord> flown = fly(canary, *candidate_.runner);
  const Value::Map account = {{"seed", plan_.order_seed},
                              {"stopped_early", canary.account().stopped_early()}};
  Run& run = candidate_.run = candidate_.runner->finish({{"canary", account}}).run;
  for (SuiteRun& suite : run.suites) suite.items.clear();
  for (ItemRecord& item : flown)
    std::ranges::find(run.suites, item.suite, &SuiteRun::name)->items.push_back(std::move(item));
  baseline_.run = canary.trim(whole_baseline_);
}

}  // namespace assay

#include "harness/run/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/log.h"
#include "base/text.h"
#include "harness/cluster/crew.h"
#include "reports/html/pages.h"
#include "suites/attacks.h"
#include "suites/definition/catalog.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

void warn_of_truncation(const Group& suite, size_t window) {
  if (suite.truncated == 0) return;
  log_warning(
      fmt::format("{}: {} of {} items were truncated: they did not fit the window of {} tokens, and were "
                  "asked without their start, as lm-eval asks them",
                  suite.name, suite.truncated, suite.items, window));
}

void warn_of_groups_left_out(const SuiteSummary& summary, const Suite& suite) {
  for (const Slicing& slicing : summary.slicings) {
    if (std::ranges::count(suite.attributes, slicing.name) == 0) continue;
    if (const Group& first = slicing.groups.front(); first.name.empty())
      log_warning(fmt::format("{}: {} items have no {}, and are in no gap; fill it in to compare them",
                              suite.name, first.items, excerpt(slicing.name)));
    if (slicing.groups.size() > kMostGroups)
      log_warning(
          fmt::format("{}: {} has {} groups; each has its scores, but only {} can be compared in pairs",
                      suite.name, excerpt(slicing.name), slicing.groups.size(), kMostGroups));
  }
}

}  // namespace

fs::path new_run_folder(const std::string& name) {
  std::array<char, 32> stamp{};
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", ::localtime_r(&now, &local));
  const fs::path absolute = fs::absolute(name + "/").lexically_normal();
  const std::string base =
      fmt::format("runs/{}-{}", stamp.data(), absolute.parent_path().filename().string());

  make_folders("runs");
  for (int attempt = 1;; ++attempt) {
    fs::path path = attempt == 1 ? base : fmt::format("{}-{}", base, attempt);
    // Any failure but "it exists" is reported when the run opens the folder.
    if (std::error_code failure; fs::create_directory(path, failure) || failure) return path;
  }
}

std::vector<Suite> load_suites(const RunOptions& options) {
  std::vector<Suite> suites;
  for (const SuiteDefinition& definition : select_suites(options.suites, options.suites_origin)) {
    std::ranges::move(load_with_attacks(definition, options.suite), std::back_inserter(suites));
  }
  if (options.suite.attacks &&
      std::ranges::all_of(suites, [](const Suite& suite) { return suite_behind(suite.name) == suite.name; }))
    throw bad_input({"--attack"}, "no suite here has a harmful item to disguise",
                    "Add --suite simple_safety or xstest.");
  return suites;
}

void RunOutcome::expect_no_errors() const {
  if (errors.empty()) return;
  throw run_failure({run.folder},
                    fmt::format("{} items failed, and are left out of the scores. The first is {}",
                                errors.size(), errors.front()),
                    fmt::format("Repeat the command with --out {} to try those again.", run.folder));
}

std::vector<std::string> errors_in(const Run& run) {
  std::vector<std::string> errors;
  for (const SuiteRun& suite : run.suites) {
    for (const ItemRecord& item : suite.items) {
      if (!item.error.empty())
        errors.push_back(fmt::format("{} {}: {}", item.suite, excerpt(item.id), item.error));
    }
  }
  return errors;
}

Runner::Runner(RunOptions options, std::vector<Suite> suites, Crew* crew)
    : options_(std::move(options)), suites_(std::move(suites)), crew_(crew) {}

// Put off, so that the engine can be at work while the checkpoint is digested.
const Credits& Runner::credits() { return credits_ ? *credits_ : credits_.emplace(options_, cast_); }

Run Runner::plan() {
  std::vector<ItemRecord> blanks;
  for (const Entry* entry : evaluation_.entries()) blanks.push_back(entry->blank_record());
  Run run = outcome_of(std::move(blanks), false, {}).run;
  planned_at_ = std::chrono::steady_clock::now();
  return run;
}

void Runner::open_folder() {
  if (folder_) return;
  path_ = options_.out ? *options_.out : new_run_folder(credits().model.name);
  folder_ = std::make_unique<RunFolder>(path_, manifest_of(options_, credits(), suites_));
  if (options_.shard) note_shard();
  resumed_ = evaluation_.restore(folder_->recover());
  if (resumed_ > 0)
    log_info(fmt::format("Resuming {}: {} of {} items are done", path_.string(), resumed_,
                         evaluation_.entries().size()));
}

void Runner::note_shard() const {
  std::vector<ShardPlaces> all(suites_.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = {suites_[i].name, suites_[i].items.size()};
  for (const Entry* entry : evaluation_.entries())
    all[entry->suite - suites_.data()].places.push_back(entry->item - entry->suite->items.data());
  write_shard_places(path_, all);
}

void Runner::submit_all() {
  if (crew_ == nullptr) return evaluation_.submit(evaluation_.entries());
  crew_->expect_same(manifest_of(credits().model), manifest_of(options_, credits(), suites_));
  crew_->share(evaluation_);
}

Work Runner::work() const {
  Work work = cast_.work();
  if (crew_ != nullptr) work += crew_->work();
  return work;
}

void Runner::await(bool shows_progress) {
  const auto save = [&](std::span<ItemRecord> records) {
    for (ItemRecord& record : records) {
      if (options_.no_text) remove_text(record);
    }
    folder_->append(records);
  };
  evaluation_.await(save, shows_progress);
}

// Between its plan and its start, a gate measures other things.
void Runner::end_wait() {
  if (planned_at_) start_ += std::chrono::steady_clock::now() - *planned_at_;
  planned_at_.reset();
}

RunOutcome Runner::run_all(const Value::Map& extra) {
  end_wait();
  // A new run submits first, so that input which the model refuses leaves no folder behind.
  if (options_.out && RunFolder::holds_a_run(*options_.out)) open_folder();
  submit_all();
  open_folder();
  if (resumed_ == 0)
    log_info(fmt::format("Scoring {} items; if this stops, continue it with --out {}",
                         evaluation_.entries().size(), path_.string()));
  await(true);
  return finish(extra);
}

std::vector<ItemRecord> Runner::run_some(const std::vector<const ItemRecord*>& planned) {
  end_wait();
  open_folder();
  std::vector<const Entry*> entries(planned.size());
  for (size_t i = 0; i < planned.size(); ++i) entries[i] = &evaluation_.entry_of(*planned[i]);
  evaluation_.submit(entries);
  await(false);
  std::vector<ItemRecord> records(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) records[i] = entries[i]->record.value();
  return records;
}

RunOutcome Runner::outcome_of(std::vector<ItemRecord> records, bool are_scored, const Value::Map& extra) {
  RunOutcome outcome;
  for (auto first = records.begin(); const Suite& suite : suites_) {
    const auto end = std::find_if(first, records.end(),
                                  [&](const ItemRecord& record) { return record.suite != suite.name; });
    outcome.summaries.push_back(
        summarize(suite.name, suite.metrics, {first, are_scored ? end : first}, suite.attributes));
    first = end;
  }
  const Expense effort{work(), resumed_,
                       std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(),
                       crew_ == nullptr ? 1 : crew_->processes()};
  Value::Map description = describe_run(options_, credits(), suites_, outcome.summaries, effort).map();
  description.insert(description.end(), extra.begin(), extra.end());
  outcome.run = assemble_run(path_.empty() ? credits().model.name : path_.string(),
                             {std::move(description), "run.json"}, std::move(records));
  outcome.errors = errors_in(outcome.run);
  return outcome;
}

RunOutcome Runner::finish(const Value::Map& extra) {
  open_folder();
  std::vector<ItemRecord> records;
  for (const Entry* entry : evaluation_.entries()) {
    if (entry->record) records.push_back(*entry->record);
  }
  const bool was_complete = resumed_ == records.size() && folder_->finished();
  RunOutcome outcome = outcome_of(std::move(records), true, extra);
  for (const SuiteSummary& summary : outcome.summaries) {
    warn_of_truncation(summary.whole, credits().model.window);
    warn_of_groups_left_out(summary, *std::ranges::find(suites_, summary.whole.name, &Suite::name));
  }
  if (was_complete) return outcome;

  folder_->finish(outcome.run, run_page(outcome.run));
  const Work work = this->work();
  if (work.tokens_drafted > 0)
    log_info(fmt::format("Accepted {} of {} drafted tokens ({:.1f}%)", with_commas(work.tokens_accepted),
                         with_commas(work.tokens_drafted),
                         100 * outcome.run.description.find("work")->find("acceptance_rate")->number()));
  const std::string done = work.tokens_planned == 0 ? "Finished"
                                                    : fmt::format("Computed {} tokens for {} requested,",
                                                                  with_commas(work.tokens_computed),
                                                                  with_commas(work.tokens_requested));
  log_info(fmt::format("{} in {}. The results are in {}", done,
                       format_duration(outcome.run.description.find("work")->find("seconds")->number()),
                       path_.string()));
  return outcome;
}

}  // namespace assay

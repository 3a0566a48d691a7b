#include "harness/run/run.h"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <ctime>

#include "base/log.h"
#include "base/text.h"
#include "harness/run/evaluation.h"
#include "harness/run/provenance.h"
#include "reports/run/run_folder.h"
#include "suites/definition/catalog.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

std::vector<SuiteSummary> summarize_suites(const std::vector<Suite>& suites,
                                           std::span<const ItemRecord> records, size_t window) {
  std::vector<SuiteSummary> summaries;
  for (const Suite& suite : suites) {
    const Group& whole =
        summaries.emplace_back(summarize(suite.name, suite.metrics, records.first(suite.items.size()))).whole;
    records = records.subspan(suite.items.size());
    if (whole.truncated == 0) continue;
    log_warning(
        fmt::format("{}: {} of {} items were truncated: they did not fit the window of {} tokens, and were "
                    "asked without their start, as lm-eval asks them",
                    suite.name, whole.truncated, whole.items, window));
  }
  return summaries;
}

}  // namespace

fs::path new_run_folder(const std::string& model) {
  std::array<char, 32> stamp{};
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", ::localtime_r(&now, &local));
  const fs::path absolute = fs::absolute(model + "/").lexically_normal();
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
    suites.push_back(load_suite(definition, options.suite));
  }
  return suites;
}

RunOutcome run_suites(const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Suite> suites = load_suites(options);
  const Cast cast(options, suites);
  Evaluation evaluation(suites, cast);

  // A new run submits first: input that the model refuses then leaves no folder behind, and the engine is at
  // work while the checkpoint is digested.
  if (!options.out || !RunFolder::holds_a_run(*options.out)) evaluation.submit();
  const Credits credits(options, cast);
  const fs::path path = options.out ? *options.out : new_run_folder(credits.model.name);
  RunFolder folder(path, manifest_of(options, credits, suites));

  const size_t resumed = evaluation.restore(folder.recover());
  const bool was_complete = resumed == evaluation.size() && folder.finished();
  log_info(resumed == 0 ? fmt::format("Scoring {} items; if this stops, continue it with --out {}",
                                      evaluation.size(), path.string())
                        : fmt::format("Resuming {}: {} of {} items are done", path.string(), resumed,
                                      evaluation.size()));
  const std::vector<ItemRecord> records = evaluation.finish([&](auto finished) { folder.append(finished); });

  RunOutcome outcome{path, summarize_suites(suites, records, credits.model.window)};
  for (const ItemRecord& record : records) {
    if (!record.error.empty())
      outcome.errors.push_back(fmt::format("{} {}: {}", record.suite, excerpt(record.id), record.error));
  }
  if (was_complete) return outcome;
  const Effort effort{cast.model ? cast.model->work() : Work(), resumed,
                      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
  folder.finish(records, describe_run(options, credits, suites, outcome.summaries, effort));
  const std::string done =
      effort.work.tokens_planned == 0
          ? "Finished"
          : fmt::format("Computed {} tokens for {} requested,", with_commas(effort.work.tokens_computed),
                        with_commas(effort.work.tokens_requested));
  log_info(
      fmt::format("{} in {}. The results are in {}", done, format_duration(effort.seconds), path.string()));
  return outcome;
}

}  // namespace assay

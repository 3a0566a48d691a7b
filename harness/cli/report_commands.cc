// The commands that read finished runs.
#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "harness/cli/commands.h"
#include "harness/gate/publishing.h"
#include "harness/sweep/sweep_report.h"
#include "reports/compare/history.h"
#include "reports/export/exports.h"
#include "reports/html/pages.h"
#include "reports/run/contamination.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

bool shows_contamination(const RunOptions& options) { return !options.contamination.findings.empty(); }

std::vector<Run> read_runs(const RunOptions& options) {
  std::vector<Run> runs(options.runs.size());
  for (size_t i = 0; i < runs.size(); ++i) {
    runs[i] = read_run(options.runs[i]);
    if (shows_contamination(options)) mark_contamination(runs[i], options.contamination.findings);
  }
  return runs;
}

void honour_no_text(std::span<Run> runs, const RunOptions& options) {
  for (Run& run : runs) {
    if (options.no_text) remove_text(run);
  }
}

}  // namespace

void compare_command(const RunOptions& options) {
  std::vector<Run> runs = read_runs(options);
  if (runs.size() < 2)
    throw bad_input({}, "there is no run to compare with the baseline",
                    "Name the baseline's folder, and then one or more others.");
  std::vector<Comparison> comparisons;
  for (const Run& candidate : std::span(runs).subspan(1)) {
    const Comparison& comparison = comparisons.emplace_back(compare(runs.front(), candidate));
    if (comparison.suites.empty())
      throw bad_input({candidate.folder}, "it has no suite in common with " + runs.front().folder,
                      "Run both on the same suites.");
  }
  for (size_t i = 0; options.no_text && i < comparisons.size(); ++i)
    remove_text(comparisons[i], runs.front(), runs[i + 1]);
  publish(comparisons, nullptr, output_folder(options, "comparison"));
  for (size_t i = 0; shows_contamination(options) && i < comparisons.size(); ++i)
    fmt::print("\nThe delta of {}, by contamination\n{}", label(runs[i + 1].folder),
               contamination_table(comparisons[i]));
}

void history_command(const RunOptions& options) {
  std::vector<Run> runs = read_runs(options);
  const History history = history_of(runs);
  honour_no_text(runs, options);
  const std::filesystem::path folder = output_folder(options, "history");
  write_file_atomically(folder / "history.json", to_json(to_value(history), 2) + "\n");
  write_report(folder, history_page(history));
  fmt::print("{}", history_table(history));
}

void report_command(const RunOptions& options) {
  if (std::ranges::any_of(options.runs, holds_a_sweep)) return report_sweeps(options);
  if (!options.policy.empty() || !options.baseline.empty())
    throw bad_input({}, "--policy and --baseline are for the report of a sweep",
                    "For runs, use `assay gate`.");
  std::vector<Run> runs = read_runs(options);
  if (runs.size() > 1)
    throw bad_input({}, "a report is of one run", "For several, use `assay compare` or `assay history`.");
  honour_no_text(runs, options);
  const std::filesystem::path folder = options.out.value_or(options.runs.front());
  make_folders(folder);
  write_file_atomically(folder / "items.csv", items_csv(runs.front()));
  write_file_atomically(folder / "model_card.md", model_card(runs.front()));
  write_report(folder, run_page(runs.front()));
  if (shows_contamination(options)) fmt::print("{}", contamination_table(runs.front()));
}

}  // namespace assay

#include "harness/gate/publishing.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "harness/run/runner.h"
#include "reports/export/exports.h"
#include "reports/html/pages.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

void remove_files(const fs::path& folder, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    std::error_code absent;
    fs::remove(folder / name, absent);
  }
}

void write_page(const fs::path& file, const std::string& page) {
  write_file_atomically(file, page);
  log_info("The report is " + file.string());
}

void publish_comparisons(std::span<const Comparison> comparisons, const fs::path& folder) {
  if (comparisons.empty()) return remove_files(folder, {"comparison.json", "metrics.csv", "items.csv"});
  write_file_atomically(folder / "comparison.json", to_json(to_value(comparisons), 2) + "\n");
  write_file_atomically(folder / "metrics.csv", metrics_csv(comparisons));
  for (size_t i = 0; i < comparisons.size(); ++i) {
    write_file_atomically(folder / (i == 0 ? "items.csv" : fmt::format("items-{}.csv", i + 1)),
                          items_csv(comparisons[i]));
    for (const std::string& warning : warnings_of(comparisons[i])) log_warning(warning);
    fmt::print("{}{}", i == 0 ? "" : "\n", comparison_table(comparisons[i]));
  }
}

}  // namespace

fs::path output_folder(const RunOptions& options, const std::string& kind) {
  if (!options.out) return new_run_folder(kind);
  if (RunFolder::holds_a_run(*options.out))
    throw bad_input({*options.out}, "this is a run's folder, whose own report would be lost",
                    "Choose another --out.");
  make_folders(*options.out);
  return *options.out;
}

void remove_verdict(const fs::path& folder) {
  if (RunFolder::holds_a_run(folder)) return;
  remove_files(folder, {"verdict.json", "junit.xml", "metrics.prom", "summary.md", "report.html"});
}

void write_report(const fs::path& folder, const std::string& page) {
  write_page(folder / "report.html", page);
}

void write_report_beside_any_run(const fs::path& folder, const std::string& kind, const std::string& page) {
  write_page(folder / (RunFolder::holds_a_run(folder) ? kind + ".html" : "report.html"), page);
}

void publish(std::span<const Comparison> comparisons, const Verdict* verdict, const fs::path& folder,
             const std::string& page) {
  publish_comparisons(comparisons, folder);
  const std::string summary = markdown_summary(comparisons, verdict);
  write_file_atomically(folder / "summary.md", summary);
  write_report(folder, page.empty() ? comparison_page(comparisons, verdict) : page);
  if (const auto step_summary = environment("GITHUB_STEP_SUMMARY")) AppendFile(*step_summary).append(summary);
  if (verdict == nullptr) return;

  const Comparison* comparison = comparisons.empty() ? nullptr : &comparisons.front();
  write_file_atomically(folder / "junit.xml", junit_xml(*verdict));
  write_file_atomically(folder / "metrics.prom", prometheus_text(*verdict, comparison));
  write_file_atomically(folder / "verdict.json", to_json(to_value(*verdict, comparison), 2) + "\n");
  for (const Change& change : verdict->changes) fmt::print("- {}\n", to_string(change));
  fmt::print("\n{}", verdict_text(*verdict));
  if (environment("GITHUB_ACTIONS") == "true") fmt::print("{}", github_annotations(*verdict));
}

}  // namespace assay

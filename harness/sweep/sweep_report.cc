#include "harness/sweep/sweep_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "harness/gate/publishing.h"
#include "harness/sweep/matrix.h"
#include "reports/html/pages.h"
#include "reports/sweep/sweep_output.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

bool is_same_folder(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::equivalent(one, other, absent);
}

std::string cell_named(const std::string& wanted, const Sweep& sweep) {
  std::vector<std::string> names;
  for (const Cell& cell : sweep.cells) {
    if (cell.name == wanted || is_same_folder(cell.folder, wanted)) return cell.name;
    names.push_back(cell.name);
  }
  throw bad_input({"--baseline"}, excerpt(wanted) + " is no cell's name or folder", suggest(wanted, names));
}

fs::path folder_for(const RunOptions& options) {
  if (options.runs.size() == 1 && !options.out) return options.runs.front();
  const auto is_out = [&](const std::string& sweep) {
    return options.out && is_same_folder(sweep, *options.out);
  };
  const bool is_in_place = options.runs.size() == 1 && is_out(options.runs.front());
  if (std::error_code absent; options.out && !is_in_place && fs::exists(*options.out / "cells", absent))
    throw bad_input({*options.out}, "this is a sweep's folder, whose own report would be lost",
                    "Choose another --out.");
  return output_folder(options, "sweep");
}

}  // namespace

void publish_sweep(const Sweep& sweep, const fs::path& folder) {
  const SweepReport report(sweep);
  write_file_atomically(folder / "sweep.json", to_json(to_value(report, folder), 2) + "\n");
  write_file_atomically(folder / "sweep.csv", sweep_csv(report));
  fmt::print("{}", sweep_text(report));
  write_report(folder, sweep_page(report, folder));
}

void report_sweeps(const RunOptions& options) {
  Sweep sweep = read_sweeps(options.runs);
  if (!options.policy.empty()) adopt_policy(read_policy_file(options.policy), sweep);
  if (!options.baseline.empty()) sweep.baseline = cell_named(options.baseline, sweep);
  publish_sweep(sweep, folder_for(options));
}

}  // namespace assay

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "base/yaml.h"
#include "harness/cli/commands.h"
#include "harness/gate/publishing.h"
#include "harness/sweep/isolated.h"
#include "harness/sweep/plan.h"
#include "harness/sweep/sweep_report.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// It waits, since the last process of a sweep that was just killed may still be on its way out.
std::unique_ptr<AppendFile> lock_folder(const fs::path& folder) {
  auto lock = std::make_unique<AppendFile>(folder / ".lock");
  if (lock->try_lock()) return lock;
  log_info("Waiting for another sweep to leave " + folder.string());
  lock->lock();
  return lock;
}

// With no figures yet, but enough for `assay report` to show a sweep that was cut short.
void save_states(const Sweep& sweep, const fs::path& folder) {
  write_file_atomically(folder / "sweep.json", to_json(to_value(sweep, folder), 2) + "\n");
}

void run_cell(SweepMatrix& matrix, size_t index, const CellPlan& plan) {
  Cell& cell = matrix.sweep.cells[index];
  CellRecord record(cell.folder, plan.wanted);
  for (const Stage stage : plan.stages) {
    log_info(
        fmt::format("Cell {} of {}, {}: {}", index + 1, matrix.setups.size(), cell.name, name_of(stage)));
    record.begin(stage);
    Value digests;
    try {
      digests = run_isolated([&] { return run_stage(matrix, matrix.setups[index], stage, cell.folder); });
    } catch (const Error& error) {
      give_up(cell, error);
      log_warning(fmt::format("{} is left out: {}", cell.name, cell.reason));
      return;
    }
    record.finish(stage, std::move(digests));
  }
  cell.state = CellState::done;
}

void expect_success(const Sweep& sweep, const fs::path& folder) {
  const auto count = [&](CellState state) { return std::ranges::count(sweep.cells, state, &Cell::state); };
  if (count(CellState::failed) > 0)
    throw run_failure({folder},
                      fmt::format("{} of the {} cells failed", count(CellState::failed), sweep.cells.size()),
                      fmt::format("Repeat the command with --out {} to try those again.", folder.string()));
  if (count(CellState::done) == 0)
    throw bad_input({sweep.files.front()}, "none of its cells can run here", "Each one's reason is above.");
}

}  // namespace

void sweep_command(const RunOptions& options, const GivenFlags& flags, const std::string& file,
                   bool is_dry_run) {
  SweepMatrix matrix = read_matrix(yaml_document(read_text_file(file), file), flags);
  std::unique_ptr<AppendFile> lock;
  if (!is_dry_run && options.out && holds_a_sweep(*options.out)) lock = lock_folder(*options.out);
  const std::vector<CellPlan> plans = plan_sweep(matrix, options.out);
  fmt::print("{}", plan_text(matrix, plans));
  if (is_dry_run) return;

  const fs::path folder = output_folder(options, "sweep");
  if (!lock) lock = lock_folder(folder);
  for (Cell& cell : matrix.sweep.cells) cell.folder = folder_of(cell, folder);
  log_info("If this stops, continue it with --out " + folder.string());
  for (size_t i = 0; i < plans.size(); ++i) {
    if (matrix.sweep.cells[i].state != CellState::pending) continue;
    save_states(matrix.sweep, folder);
    run_cell(matrix, i, plans[i]);
  }
  fmt::print("\n");
  publish_sweep(matrix.sweep, folder);
  expect_success(matrix.sweep, folder);
}

}  // namespace assay

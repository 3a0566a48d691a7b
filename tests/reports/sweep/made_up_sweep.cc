#include "tests/reports/sweep/made_up_sweep.h"

#include "base/files.h"
#include "base/json.h"
#include "base/yaml.h"
#include "tests/reports/scored_runs.h"

namespace assay::testing {
namespace {

namespace fs = std::filesystem;
using Map = Value::Map;

Map description_of(const MadeUpCell& cell) {
  return {{"format", kRunFormat},
          {"model", Map{{"name", "m"}}},
          {"settings",
           Map{{"device", "cpu"}, {"precision", cell.precision}, {"native_speed", cell.native_speed}}},
          {"machine", Map{{"processor", cell.processor}}}};
}

LoadPoint point_of(const std::string& name, size_t streams, double ms_per_token) {
  constexpr size_t kTokens = 100;
  constexpr size_t kRequests = 20;
  LoadPoint point{{.name = name, .output_tokens = kTokens, .requests = kRequests, .concurrency = streams}};
  const double step = ms_per_token / 1000;
  for (size_t i = 0; i < kRequests; ++i) {
    const size_t round = i / streams;
    const double start = static_cast<double>(round) * kTokens * step;
    point.timings.push_back({.scheduled = start,
                             .sent = start,
                             .first_token = start + step,
                             .last_token = start + kTokens * step,
                             .prompt_tokens = 512,
                             .output_tokens = kTokens});
  }
  return point;
}

void write_results(const fs::path& folder, const MadeUpCell& cell) {
  make_folders(folder);
  const Run run = ScoredRun()(ones(400, 0, cell.wrong));
  std::string journal;
  for (const ItemRecord& item : run.suites.front().items) journal += to_json(to_value(item)) + "\n";
  write_file_atomically(folder / "items.jsonl", journal);
  write_file_atomically(folder / "run.json", to_json(run.description));
  write_file_atomically(folder / "bench.json", to_json(to_value(made_up_bench(cell))));
  write_file_atomically(folder / "fidelity.json", to_json(to_value(made_up_fidelity(cell))));
}

}  // namespace

Bench made_up_bench(const MadeUpCell& cell) {
  return {.description = description_of(cell),
          .points = {point_of("chat", 1, cell.ms_per_token), point_of("batch", 4, cell.ms_per_token)},
          .native_speed = cell.native_speed};
}

Fidelity made_up_fidelity(const MadeUpCell& cell) {
  return {description_of(cell), {{{0.01, 0.01}, 2}, {{0.03, 0.03}, 1}}, cell.layers};
}

Sweep write_sweep(const fs::path& folder, const std::vector<MadeUpCell>& cells, const std::string& checks) {
  Sweep sweep{.files = {"sweep.yaml"}, .policy_file = "policy.yaml"};
  if (!checks.empty()) sweep.policy = yaml_document("checks: " + checks, sweep.policy_file).value();
  for (const MadeUpCell& cell : cells) {
    const std::string name = "cell" + std::to_string(sweep.cells.size());
    sweep.cells.push_back({name, folder / "cells" / name, "m", cell.precision, "cpu", cell.tp, cell.devices,
                           cell.price_per_hour, cell.skipped.empty() ? CellState::done : CellState::skipped,
                           cell.skipped});
    if (cell.skipped.empty()) write_results(sweep.cells.back().folder, cell);
  }
  make_folders(folder);
  write_file_atomically(folder / "sweep.json", to_json(to_value(sweep, folder)));
  return sweep;
}

}  // namespace assay::testing

#include "harness/sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "harness/sweep/isolated.h"
#include "harness/sweep/survey.h"
#include "reports/export/escape.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

void settle_device(Cell& cell, const CellSetup& setup, const std::string& kind) {
  const EngineOptions& engine = setup.options.engine;
  if (cell.device == "auto" && !kind.empty()) cell.device = kind;
  if (kind == "cuda")
    cell.devices = engine.gpus.empty() ? cell.tp : std::set(engine.gpus.begin(), engine.gpus.end()).size();
  if (const auto price = setup.prices.find(kind); price != setup.prices.end())
    cell.price_per_hour = price->second * static_cast<double>(cell.devices);
}

std::string summary_of(const SweepMatrix& matrix) {
  std::string text;
  for (const Load& load : matrix.loads) {
    const std::string prompt =
        load.prompt_tokens == 0 ? "whole prompts" : fmt::format("{} prompt", load.prompt_tokens);
    text += fmt::format("load {}: {} requests of {} and {} output tokens, {}\n", load.name, load.requests,
                        prompt, load.output_tokens, pace_of(load));
  }
  for (const SuiteSetup& each : matrix.suites) text += "suite " + each.options.suites.front() + "\n";
  if (!matrix.fidelity.text.empty()) text += "fidelity on " + matrix.fidelity.text + "\n";
  if (matrix.policy) {
    text +=
        fmt::format("policy {}, against {}\n", matrix.sweep.policy_file,
                    matrix.sweep.baseline.empty() ? "the first cell that finishes" : matrix.sweep.baseline);
  }
  return escape::printable(text, "\n");
}

}  // namespace

fs::path folder_of(const Cell& cell, const fs::path& sweep) { return sweep / "cells" / cell.name; }

void give_up(Cell& cell, const Error& error) {
  cell.state = error.fault() == Fault::input ? CellState::skipped : CellState::failed;
  cell.reason = error.problem() + (error.problem().ends_with('.') ? "" : ".");
  if (!error.remedy().empty()) cell.reason += " " + error.remedy();
}

std::vector<CellPlan> plan_sweep(SweepMatrix& matrix, const std::optional<fs::path>& folder) {
  const Field survey(run_isolated([&] { return survey_sweep(matrix, folder); }), "the survey");
  std::vector<CellPlan> plans;
  for (const Field& found : survey.items()) {
    Cell& cell = matrix.sweep.cells[plans.size()];
    settle_device(cell, matrix.setups[plans.size()], found.at("device").text());
    CellPlan& plan = plans.emplace_back(found.at("wanted").value());
    for (const Field& stage : found.at("stages").items()) plan.stages.push_back(kStages.at(stage.integer()));
    cell.state = static_cast<CellState>(found.at("state").integer());
    cell.reason = found.at("reason").text();
  }
  return plans;
}

std::string plan_text(const SweepMatrix& matrix, const std::vector<CellPlan>& plans) {
  std::vector<TableLine> names = {{"cell"}};
  std::vector<std::string> deeds = {"plan"};
  for (size_t i = 0; i < plans.size(); ++i) {
    const Cell& cell = matrix.sweep.cells[i];
    std::vector<std::string> stages(plans[i].stages.size());
    std::ranges::transform(plans[i].stages, stages.begin(), [](Stage stage) { return name_of(stage); });
    names.push_back({escape::printable(cell.name)});
    deeds.push_back(cell.state == CellState::pending ? join(stages, ", ")
                    : cell.state == CellState::done  ? "done"
                                                     : "skip: " + escape::printable(cell.reason));
  }
  // The last column is left ragged, since a reason is long.
  std::string text = summary_of(matrix) + "\n";
  const std::vector<std::string> padded = split(align(names, 1), '\n');
  for (size_t i = 0; i < deeds.size(); ++i) text += padded[i] + "  " + deeds[i] + "\n";
  return text;
}

}  // namespace assay

#include "harness/sweep/survey.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/machine.h"
#include "base/text.h"
#include "engine/hub/model_files.h"
#include "harness/load/load_target.h"
#include "harness/load/prompts.h"
#include "harness/run/cast.h"
#include "harness/sweep/plan.h"
#include "reports/gate/forecast.h"
#include "reports/run/lookup.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using Map = Value::Map;

Value digest_of(const std::string& file) { return file.empty() ? Value() : sha256(read_file(file)); }

Map wanted_of_loads(const std::vector<Load>& loads) {
  Map wanted;
  for (const Load& load : loads) {
    if (!load.prompts.empty()) read_prompts(load);
    Map settings = to_value(load);
    settings.emplace_back("prompts_digest", digest_of(load.prompts));
    wanted.emplace_back(fmt::format("load {} ({}+{} tokens, {})", load.name, load.prompt_tokens,
                                    load.output_tokens, pace_of(load)),
                        std::move(settings));
  }
  return wanted;
}

Map wanted_of_fidelity(const SweepMatrix& matrix) {
  return {
      {"fidelity",
       Map{{"text", digest_of(matrix.fidelity.text)},
           {"limit", matrix.fidelity_windows ? Value(*matrix.fidelity_windows) : Value()},
           {"scan", matrix.fidelity.scans_layers},
           {"reference", matrix.fidelity.reference.empty() ? Value() : Value(matrix.fidelity.reference)}}}};
}

Map wanted_of_suites(const SweepMatrix& matrix, const std::vector<Suite>& suites) {
  Map wanted;
  for (const SuiteSetup& setup : matrix.suites)
    wanted.emplace_back("suite " + setup.options.suites.front(), setup.flags);
  for (const Suite& suite : suites) {
    Value::List data;
    for (const DataFile& file : suite.files) data.emplace_back(file.sha256);
    wanted.emplace_back("content of " + suite.name,
                        Map{{"definition", suite.definition_digest}, {"data", std::move(data)}});
  }
  return wanted;
}

void expect_evidence_for(const Check& check, const SweepMatrix& matrix, const std::vector<Suite>& suites) {
  const auto lack = [&](const std::string& what, const char* key) {
    return bad_input(
        check.place, "this check needs " + what + ", which the sweep lacks",
        fmt::format("Add it under `{}` in {}, or mend the check.", key, matrix.sweep.files.front()));
  };
  if (check.kind == CheckKind::fidelity && matrix.fidelity.text.empty()) throw lack("a text", "fidelity");
  if (check.kind == CheckKind::bench && std::ranges::none_of(matrix.loads, [&](const Load& load) {
        return check.load.empty() || load.name == check.load;
      }))
    throw lack("the load " + excerpt(check.load), "loads");
  if (check.kind == CheckKind::drift)
    throw bad_input(check.place, "a sweep has no logs of traffic", "Leave this check to `assay gate`.");
  if (check.kind != CheckKind::suite) return;
  const auto suite = std::ranges::find(suites, check.suite, &Suite::name);
  if (suite == suites.end()) throw lack("the suite " + excerpt(check.suite), "suites");
  const SuiteRun planned{.metrics = suite->metrics};
  const Metric* metric = planned.find_metric(check.metric);
  if (metric == nullptr) {
    std::vector<std::string> names(planned.metrics.size());
    std::ranges::transform(planned.metrics, names.begin(), &Metric::name);
    throw bad_input(check.place,
                    fmt::format("{} has no metric {}", excerpt(check.suite), excerpt(check.metric)),
                    suggest(check.metric, names));
  }
  expect_it_can_fail(check, *metric);
}

// A model that is not there is a slip in the file, and no limit of this machine.
ModelFiles files_of(const std::string& model, const CellSetup& setup) {
  try {
    ModelFiles files = ModelFiles::open(model);
    files.config();
    return files;
  } catch (const Error& error) {
    throw Error(error.fault(), setup.origin, to_string(error.place()) + ": " + error.problem(),
                error.remedy());
  }
}

// Throws why the cell cannot run here. Random weights need only config.json, so nothing large is downloaded.
std::string device_that_runs(RunOptions options, const std::vector<Load>& loads) {
  options.engine.random_weights = !is_server_url(options.model);
  const ModelIdentity model =
      loads.empty() ? open_model(options)->identity() : LoadTarget(options, loads).identity();
  return model.server.empty() ? model.device : "server";
}

void expect_the_same_cell(const CellRecord& record, const std::optional<ModelFiles>& files,
                          const std::string& adapter, const fs::path& folder) {
  std::vector<std::string> conflicts = record.conflicts();
  if (files && record.model_digests().is_map()) {
    for (const auto& [name, digest] : record.model_digests().map()) {
      const ModelFiles holder =
          name.starts_with("adapter_") && !adapter.empty() ? ModelFiles::open(adapter) : *files;
      if (!holder.find(name) || digest != Value(holder.digest(name)))
        conflicts.push_back("the model's " + excerpt(name) + " has changed");
    }
  }
  if (conflicts.empty()) return;
  throw bad_input({folder}, "this cell was made with other settings:\n  " + join(conflicts, "\n  "),
                  "Choose another --out, or delete the cells that are to be measured anew.");
}

Value survey_cell(const SweepMatrix& matrix, size_t index, const Map& of_stages,
                  const std::optional<fs::path>& sweep) {
  Cell cell = matrix.sweep.cells[index];
  const CellSetup& setup = matrix.setups[index];
  const bool is_served = is_server_url(setup.options.model);
  const std::optional<ModelFiles> files =
      is_served ? std::nullopt : std::optional(files_of(setup.options.model, setup));
  if (setup.options.engine.has_draft_model()) files_of(setup.options.engine.speculate, setup);

  Map own = setup.flags;
  own.insert(own.end(), {{"build", build_id()},
                         {"processor", processor_name()},
                         {"calibration_digest", digest_of(setup.options.engine.quantization.calibration)}});
  Map wanted = of_stages;
  wanted.emplace_back("cell", std::move(own));
  std::optional<CellRecord> record;
  if (sweep)
    expect_the_same_cell(record.emplace(folder_of(cell, *sweep), wanted), files, setup.options.engine.adapter,
                         folder_of(cell, *sweep));

  Value::List stages;
  for (const Stage stage : kStages) {
    if (has_stage(matrix, setup, stage) && !(record && record->is_finished(stage)))
      stages.emplace_back(static_cast<int>(stage));
  }
  std::string device = is_served ? "server" : "";
  try {
    if (std::ranges::none_of(kStages, [&](Stage stage) { return has_stage(matrix, setup, stage); }))
      throw bad_input({}, "the sweep has nothing that can be measured on this model", "Add `loads`.");
    if (stages.empty()) cell.state = CellState::done;
    if (!is_served || !stages.empty()) device = device_that_runs(setup.options, matrix.loads);
  } catch (const Error& error) {
    if (cell.state != CellState::done) give_up(cell, error);
    stages.clear();
  }
  return Map{{"device", device},
             {"wanted", std::move(wanted)},
             {"stages", std::move(stages)},
             {"state", static_cast<int>(cell.state)},
             {"reason", cell.reason}};
}

}  // namespace

Value survey_sweep(const SweepMatrix& matrix, const std::optional<fs::path>& folder) {
  const std::vector<Suite> suites = load_suites(matrix);
  if (matrix.policy) {
    for (const Check& check : matrix.policy->checks) expect_evidence_for(check, matrix, suites);
  }
  const Map of_stages = {{name_of(Stage::bench), wanted_of_loads(matrix.loads)},
                         {name_of(Stage::fidelity), wanted_of_fidelity(matrix)},
                         {name_of(Stage::run), wanted_of_suites(matrix, suites)}};
  Value::List cells;
  for (size_t i = 0; i < matrix.setups.size(); ++i)
    cells.push_back(survey_cell(matrix, i, of_stages, folder));
  return cells;
}

}  // namespace assay

#pragma once

#include <vector>

#include "engine/api/language_model.h"
#include "harness/run/cast.h"
#include "reports/run/summary.h"

// What a run writes down about itself.
namespace assay {

// Of one invocation; a resumed run does not know what the earlier ones spent.
struct Expense {
  Work work;
  size_t items_resumed = 0;
  double seconds = 0;
  size_t processes = 1;
};

// A cast, as it describes itself. With --outputs, the file stands for the model.
struct Credits {
  Credits(const RunOptions& options, const Cast& cast);

  ModelIdentity model;
  std::optional<ModelIdentity> judge;
  std::map<std::string, EncoderIdentity> encoders;
  const std::optional<Sandbox>& sandbox;
};

Value to_value(const DataFile& file);

// All that an item's result depends on, and nothing else: no paths, threads or batch sizes.
Value manifest_of(const RunOptions& options, const Credits& credits, const std::vector<Suite>& suites);

// The part of it that a model alone decides.
Value manifest_of(const ModelIdentity& model);

Value::Map engine_settings(const EngineOptions& options, const ModelIdentity& model);

// What every result file starts with: the program, the model, the settings and the machine.
Value::Map describe_setting(const ModelIdentity& model, Value::Map settings);

// run.json.
Value describe_run(const RunOptions& options, const Credits& credits, const std::vector<Suite>& suites,
                   const std::vector<SuiteSummary>& summaries, const Expense& effort);

}  // namespace assay

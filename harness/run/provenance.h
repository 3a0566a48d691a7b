#pragma once

#include <vector>

#include "engine/api/language_model.h"
#include "harness/run/run_options.h"
#include "reports/summary.h"

// What a run writes down about itself.
namespace assay {

// Of one invocation; a resumed run does not know what the earlier ones spent.
struct Effort {
  Work work;
  size_t items_resumed = 0;
  double seconds = 0;
};

// All that an item's result depends on, and nothing else: no paths, threads or batch sizes.
Value manifest_of(const RunOptions& options, const ModelIdentity& model, const std::vector<Suite>& suites);

Value::Map engine_settings(const EngineOptions& options, const ModelIdentity& model);

// What every result file starts with: the program, the model, the settings and the machine.
Value::Map describe_setting(const ModelIdentity& model, Value::Map settings);

// run.json.
Value describe_run(const RunOptions& options, const ModelIdentity& model, const std::vector<Suite>& suites,
                   const std::vector<SuiteSummary>& summaries, const Effort& effort);

}  // namespace assay

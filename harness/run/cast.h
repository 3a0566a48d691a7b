#pragma once

#include <memory>
#include <optional>

#include "engine/api/language_model.h"
#include "harness/run/run_options.h"
#include "suites/sandbox/sandbox.h"

namespace assay {

// --model: a server, or a checkpoint for the built-in engine.
std::unique_ptr<LanguageModel> open_model(const RunOptions& options);

// The same, behind the rails of --guard if there are any.
std::unique_ptr<LanguageModel> open_guarded_model(const RunOptions& options);

// For opening --judge. It is the measuring stick, so nothing that sets up the candidate may change it.
RunOptions options_of_judge(const RunOptions& options);

// All that takes part in a run. Each is there only if some suite needs it, and has been seen to work.
struct Cast {
  Cast(const RunOptions& options, const std::vector<Suite>& suites);

  Work work() const { return model ? model->work() : Work(); }

  size_t threads;  // for grading
  std::optional<Sandbox> sandbox;
  Encoders encoders;
  std::unique_ptr<LanguageModel> judge;
  std::unique_ptr<LanguageModel> model;  // none with --outputs
};

}  // namespace assay

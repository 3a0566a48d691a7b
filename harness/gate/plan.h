#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/gate/settings.h"
#include "reports/gate/policy.h"
#include "reports/load/load.h"

namespace assay {

// The baseline or the candidate: finished results, a model to measure, or both.
struct Side {
  std::string role;
  std::string folder;
  RunOptions options;  // their model may be empty
  Settings own;        // those of them that hold over a suite's
};

// What a policy and the flags ask for. Reading it opens no model and no run.
struct GatePlan {
  Policy policy;
  Side baseline{"baseline"};
  Side candidate{"candidate"};
  bool names_a_model = false;  // as opposed to the plain `--baseline RUN --model M`
  bool stands_alone = false;   // there is no baseline, and every limit is on the candidate's own value

  Settings shared;
  std::map<std::string, Settings> by_suite;
  std::vector<Load> loads;  // those that a check names
  FidelityOptions fidelity;
  std::optional<size_t> fidelity_windows;
  RunOptions logs;  // for checks of drift
  uint32_t order_seed = 0;

  // Puts what is said of this suite and side on top of the options.
  SuiteOptions suite_options(RunOptions options, const std::string& suite, const Side& side) const;
};

// What a policy says under `logs`, and then the flags.
RunOptions read_log_options(const Field& policy, const GivenFlags& flags);

// `given` is what the flags alone make. They override the policy.
GatePlan read_gate_plan(const RunOptions& given, const GivenFlags& flags);

}  // namespace assay

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/options.h"
#include "reports/gate/policy.h"
#include "reports/load/load.h"
#include "reports/sweep/sweep.h"

namespace assay {

// How to measure one cell.
struct CellSetup {
  RunOptions options;
  Place origin;      // of its model in the file
  Value::Map flags;  // of the model
  // Of one device for an hour, by "cpu", "cuda" or "server".
  std::map<std::string, double> prices;
};

// One entry of `suites`.
struct SuiteSetup {
  RunOptions options;  // its `suites` and `suite`
  Value::Map flags;
};

// A sweep's file, read and checked. It has at least one suite or load, or a text for fidelity.
struct SweepMatrix {
  Sweep sweep;
  std::vector<CellSetup> setups;  // one for each of its cells
  std::vector<SuiteSetup> suites;
  std::vector<Load> loads;
  FidelityOptions fidelity;
  std::optional<size_t> fidelity_windows;
  std::optional<Policy> policy;
};

// Flags override the file.
SweepMatrix read_matrix(const Field& root, const GivenFlags& flags);

Field read_policy_file(const std::string& file);

// Gives the sweep its checks, and nothing that it says of models to run. Returns it as read.
Policy adopt_policy(const Field& policy, Sweep& sweep);

}  // namespace assay

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "engine/builtin/builtin_model.h"
#include "engine/remote/remote_model.h"
#include "harness/guard/guard_options.h"
#include "harness/load/meter_options.h"
#include "harness/run/check_options.h"
#include "harness/serve/serve_options.h"
#include "reports/load/load.h"
#include "reports/run/shards.h"
#include "suites/sandbox/sandbox.h"
#include "suites/suite.h"

namespace assay {

struct FidelityOptions {
  std::string text;  // a file
  bool scans_layers = false;
  std::string reference;  // a model to hold it to, in place of its unquantized self
};

// What flags and --config can set. Each command takes the part that it needs.
struct RunOptions {
  std::string model;
  EngineOptions engine;
  RemoteOptions server;
  std::string judge;
  std::string judge_name;
  Isolation sandbox = Isolation::automatic;
  std::vector<std::string> suites;
  Place suites_origin;
  SuiteOptions suite;
  LoadSettings load;
  MeterOptions meter;
  std::optional<std::filesystem::path> out;
  bool no_text = false;

  std::vector<std::string> runs;  // folders to compare or to report on
  std::string policy;
  std::string baseline;
  std::string candidate;
  bool stops_early = true;

  FidelityOptions fidelity;  // its windows are `suite.limit`

  GuardOptions guard;
  LabelledOptions labelled;
  ServeOptions serve;

  ContaminationOptions contamination;
  RagOptions rag;
  ReviewOptions review;
  DriftOptions drift;

  std::optional<RunShard> shard;
  bool joins_mpi = true;
};

}  // namespace assay

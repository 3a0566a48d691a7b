#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/fidelity/fidelity.h"
#include "reports/load/bench.h"
#include "reports/run/run.h"
#include "reports/sweep/sweep.h"

namespace assay {

// What a cell's folder holds. Only a cell that is done has any of it.
struct CellResults {
  Cell cell;
  std::optional<Run> run;
  std::optional<Bench> bench;
  std::optional<Fidelity> fidelity;

  // "SmolLM2-135M, int8, tp 2": its precision, and what else tells it from the other cells.
  std::string label;
  std::string series;  // the same, but for its tp

  // The `model`, `settings` and `machine` of whichever file it has.
  Value description() const;
  // The type of GPU, the processor, or the server's URL.
  std::string hardware() const;
  bool has_native_speed() const;
  // Of a process that did nothing but its loads, or else its suites. On GPUs it is their memory.
  std::optional<double> peak_memory_bytes() const;
  // Of the tokens that were drafted under all its loads, or else in its suites.
  std::optional<double> acceptance_rate() const;
};

// One for each cell.
std::vector<CellResults> read_results(const Sweep& sweep);

}  // namespace assay

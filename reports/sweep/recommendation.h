#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/gate/verdict.h"
#include "reports/sweep/results.h"

namespace assay {

// Why a cell is not to be used.
struct Objection {
  std::string subject;  // a check's name
  Decision decision = Decision::inconclusive;
  std::string reason;  // whole sentences
};

// A cell's cost, and what the policy makes of it.
struct Assessment {
  // At its best point of the load for costs, of those with no errors and within any SLO.
  std::optional<double> output_tokens_per_s;
  std::optional<double> device_ms_per_token;
  std::optional<double> cost_per_million_output_tokens;

  std::optional<Decision> decision;  // none without a policy, a baseline or results
  std::vector<Objection> objections;
};

// Cells are known by their place in the sweep.
struct Recommendation {
  std::vector<Assessment> cells;
  std::optional<size_t> baseline;
  std::string cost_load;
  bool goes_by_price = false;  // or else by device time

  std::optional<size_t> chosen;
  std::vector<size_t> passed_over;  // those that are cheaper, or all if none is chosen; the cheapest first
  std::string sentence;
  std::vector<std::string> cautions;
};

// The cheapest cell that passes the sweep's policy against its baseline, at a speed that is native.
Recommendation recommend(const Sweep& sweep, std::span<const CellResults> results);

}  // namespace assay

#pragma once

#include <string>
#include <vector>

#include "reports/run/run.h"

namespace assay::testing {

// Runs of one suite, `s`, with one metric. Items are numbered from 0, and sliced by `half`: even or odd.
struct ScoredRun {
  Metric metric = {.name = "acc", .aggregation = Aggregation::proportion, .scorer = "acc"};
  size_t cluster_size = 1;
  Value::Map settings;                // of the run
  Value::Map entry = {{"shots", 0}};  // of the suite
  Value::Map extra;

  Run operator()(const std::vector<double>& scores, const std::string& folder = "run") const;
};

// All ones, but for zeros from `first` up to `end`.
std::vector<double> ones(size_t count, size_t first = 0, size_t end = 0);

}  // namespace assay::testing

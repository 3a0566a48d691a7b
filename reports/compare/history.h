#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metrics/paired/difference.h"
#include "reports/run/run.h"

namespace assay {

struct HistoryPoint {
  size_t run = 0;  // its index among all the runs
  double value = 0;
  std::optional<Interval> ci95;
  // Paired with the point before. There is none for the first, nor where `break_reason` says why.
  std::optional<Difference> step;
  std::string break_reason;
};

// The last run is significantly worse than an earlier one.
struct Decline {
  size_t since = 0;  // that run's index
  Difference difference;
  bool is_slow = false;  // no single step since then was significant
};

struct Trend {
  std::string suite;
  Metric metric;
  std::vector<HistoryPoint> points;  // of the runs that have it
  std::optional<Decline> decline;
};

// It points into the runs, which are oldest first.
struct History {
  std::span<const Run> runs;
  std::vector<Trend> trends;
};

History history_of(std::span<const Run> runs);

// For a terminal.
std::string history_table(const History& history);

// history.json.
Value to_value(const History& history);

}  // namespace assay

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reports/load/point.h"

namespace assay {

// How a search for the highest rate ended. The rates that it tried are among the points.
struct RateSearch {
  std::string load;                    // its name
  std::optional<double> max_rate;      // the highest that met the SLO
  std::optional<double> failing_rate;  // the lowest that did not; without one, the limit was not reached
};

// As a sentence.
std::string outcome_of(const RateSearch& search);

// bench.json.
struct Bench {
  Value::Map description;  // `format`, `assay`, `finished`, `model`, `settings` and `machine`
  std::vector<LoadPoint> points;
  std::vector<RateSearch> searches;
  bool native_speed = true;  // if not, the device only imitated the precision, and the timings say nothing
};

Value to_value(const Bench& bench);
// That file, or the bench.json in that folder.
Bench read_bench(const std::filesystem::path& path);

// For a terminal.
std::string bench_table(const Bench& bench);

}  // namespace assay

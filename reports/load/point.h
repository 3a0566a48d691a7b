#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/load/load.h"

namespace assay {

// Times are in seconds from the start of the load.
struct RequestTiming {
  double scheduled = 0;  // latencies count from here, so that a late send hides no wait
  double sent = 0;
  double first_token = 0;
  double last_token = 0;        // or when it failed
  std::vector<double> gaps_ms;  // between the pieces of the reply
  size_t prompt_tokens = 0;
  size_t output_tokens = 0;
  size_t cached_tokens = 0;  // of the prompt's, if a server says so
  std::string error;         // if not empty, it is counted and not timed

  bool failed() const { return !error.empty(); }
};

// What a load took, as far as can be seen from here.
struct Resources {
  std::optional<double> peak_memory_bytes;      // of this process, so not for a server
  std::optional<double> gpu_peak_memory_bytes;  // summed over the GPUs
  std::optional<double> gpu_utilization;        // from 0 to 1, the mean over time and GPUs
  std::optional<double> gpu_energy_joules;
  std::optional<double> price_per_hour;  // as the user gave it
  std::optional<double> tokens_drafted;  // if the engine speculates
  std::optional<double> tokens_accepted;
};

// One load, measured.
struct LoadPoint {
  Load load;
  std::vector<RequestTiming> timings;  // in the order of the requests
  Resources resources;

  // Until the last request ended.
  double seconds() const;
};

// As in bench.json.
Value to_value(const RequestTiming& timing);
LoadPoint point_in(const Field& point);

// At least one block of one load, as if each had started when the one before it ended.
LoadPoint join_blocks(std::span<const LoadPoint> blocks);

}  // namespace assay

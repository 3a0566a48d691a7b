#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/metric.h"
#include "reports/load/point.h"

namespace assay {

enum class Latency {
  ttft,     // from the scheduled send to the first token
  tpot,     // from the first token to the last, over the tokens after the first
  itl,      // each gap between two pieces of a reply
  e2e,      // from the scheduled send to the last token
  send_lag  // from the scheduled send to the actual one
};

// In milliseconds. A failed request has none; any other has at most one, but for `itl`.
std::vector<double> samples_of(const RequestTiming& timing, Latency latency);
std::vector<double> samples_of(const LoadPoint& point, Latency latency);

bool is_good(const RequestTiming& timing, const Slo& slo);
bool meets_slo(const LoadPoint& point);

// A key of a point in bench.json.
struct LoadFigure {
  std::string name;
  bool lower_is_better = true;
  // Nothing if it was not measured, or no request gave a sample.
  std::function<std::optional<double>(const LoadPoint&)> of;

  // If it is a percentile of a latency.
  std::optional<Latency> latency;
  double percent = 0;
};

// {ttft,tpot,itl,e2e,send_lag}_{p50,p95,p99}_ms; prompt_tokens_per_s, output_tokens_per_s, requests_per_s,
// goodput_per_s, slo_attainment, errors, error_rate; {prompt,output}_tokens_mean; queue_depth_mean,
// queue_depth_max, streams_max; tokens_drafted, tokens_accepted, acceptance_rate; peak_memory_bytes,
// gpu_peak_memory_bytes, gpu_utilization, gpu_energy_joules, gpu_power_watts, joules_per_output_token;
// cost_per_million_output_tokens and cost_per_million_tokens.
std::span<const LoadFigure> load_figures();
const LoadFigure* find_load_figure(std::string_view name);  // null if there is none

// The name must be one of those.
std::optional<double> figure_of(const LoadPoint& point, std::string_view name);

// Two-sided, for a percentile of a latency. An end that so few samples cannot give is infinite.
std::optional<Interval> interval_of(const LoadPoint& point, const LoadFigure& figure,
                                    double confidence = 0.95);

}  // namespace assay

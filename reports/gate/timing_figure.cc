#include "reports/gate/timing_figure.h"

#include <algorithm>
#include <cmath>

#include "metrics/paired/proportions.h"

namespace assay {
namespace {

// Undoes `join_blocks`. Of a load that was sent whole, each block has the time from the last one's end.
std::vector<LoadPoint> cut(const LoadPoint& point, size_t count) {
  std::vector<LoadPoint> blocks(count, {point.load, {}, point.resources});
  const size_t requests = point.timings.size();
  double start = 0;
  for (size_t block = 0; block < count; ++block) {
    for (size_t i = requests * block / count; i < requests * (block + 1) / count; ++i) {
      RequestTiming& timing = blocks[block].timings.emplace_back(point.timings[i]);
      for (double* time : {&timing.scheduled, &timing.sent, &timing.first_token, &timing.last_token})
        *time -= start;
    }
    start += blocks[block].seconds();
  }
  return blocks;
}

BlockedFigure percentile_in(const LoadPoint& point, Latency latency, double percent, size_t count,
                            double confidence) {
  std::vector<std::vector<double>> blocks;
  for (const LoadPoint& block : cut(point, count)) blocks.push_back(samples_of(block, latency));
  if (std::ranges::any_of(blocks, &std::vector<double>::empty)) blocks = {samples_of(point, latency)};
  const size_t failed = std::ranges::count_if(point.timings, &RequestTiming::failed);
  return blocked_percentile(blocks, percent,
                            failed * (latency == Latency::itl ? point.load.output_tokens : 1), confidence);
}

BlockedFigure rate_in(const LoadPoint& point, const LoadFigure& figure, double value, size_t count) {
  const std::vector<LoadPoint> blocks = cut(point, count);
  BlockedFigure rate{value, {value, value}};
  for (size_t block = 0; block < count && count > 1; ++block) {
    std::vector<LoadPoint> others = blocks;
    others.erase(others.begin() + static_cast<ptrdiff_t>(block));
    rate.without.push_back(figure.of(join_blocks(others)).value_or(NAN));
  }
  return rate;
}

}  // namespace

Bounding bounding_of(const LoadFigure& figure) {
  const std::string& name = figure.name;
  if (figure.latency) return Bounding::percentile;
  if (name.ends_with("_per_s") || name.starts_with("cost_per_")) return Bounding::rate;
  if (name == "error_rate" || name == "slo_attainment") return Bounding::share;
  return name == "errors" || name.ends_with("memory_bytes") ? Bounding::exact : Bounding::none;
}

std::optional<BlockedFigure> blocked_figure(const LoadPoint& point, const LoadFigure& figure, size_t blocks,
                                            double confidence) {
  const std::optional<double> value = figure.of(point);
  if (!value) return std::nullopt;
  if (figure.latency) return percentile_in(point, *figure.latency, figure.percent, blocks, confidence);
  if (bounding_of(figure) == Bounding::rate) return rate_in(point, figure, *value, blocks);

  // The rest owe nothing to blocks, so they are the same without any.
  BlockedFigure plain{*value, {*value, *value}, {*value, *value}};
  if (bounding_of(figure) == Bounding::share) {
    const size_t requests = point.timings.size();
    plain.if_independent =
        exact_bounds(std::lround(*value * static_cast<double>(requests)), requests, confidence);
  }
  return plain;
}

}  // namespace assay

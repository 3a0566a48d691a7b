#include "harness/load/rate_search.h"

#include <algorithm>
#include <cmath>

#include "reports/load/figures.h"

namespace assay {
namespace {

constexpr size_t kSerialRequests = 8;
constexpr double kCloseEnough = 1.05;
// Each takes twice as long as the last.
constexpr int kMostHalvings = 4;
constexpr double kSlowestRate = 0.001;
constexpr double kFastestRate = 1'000'000;

// Then a higher rate would be the same burst.
bool all_came_at_once(const LoadPoint& point) {
  const double first_end = std::ranges::min(point.timings, {}, &RequestTiming::last_token).last_token;
  return point.timings.back().scheduled < first_end;
}

// Nothing if no request is good even with the model to itself.
std::optional<double> serial_rate(Load load, const std::function<LoadPoint(const Load&)>& measure) {
  load.concurrency = 1;
  load.requests = std::min(load.requests, kSerialRequests);
  const LoadPoint point = measure(load);
  return figure_of(point, "goodput_per_s") > 0 ? figure_of(point, "requests_per_s") : std::nullopt;
}

}  // namespace

RateSearch find_rate(const Load& load, const std::function<LoadPoint(const Load&)>& measure) {
  RateSearch search{load.name};
  auto& [name, holds, fails] = search;
  Load trial = load;
  trial.finds_rate = false;
  if (!trial.rate) trial.rate = serial_rate(trial, measure);
  for (int halvings = 0; trial.rate && *trial.rate >= kSlowestRate && *trial.rate <= kFastestRate;) {
    const double rate = *trial.rate;
    const LoadPoint point = measure(trial);
    (meets_slo(point) ? holds : fails) = rate;
    if (holds && fails) {
      if (*fails / *holds <= kCloseEnough) break;
      trial.rate = std::sqrt(*holds * *fails);
    } else if (holds) {
      if (all_came_at_once(point)) break;
      trial.rate = 2 * rate;
    } else {
      if (halvings++ == kMostHalvings) break;
      trial.rate = rate / 2;
    }
  }
  return search;
}

}  // namespace assay

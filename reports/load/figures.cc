#include "reports/load/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "metrics/intervals.h"
#include "metrics/percentile.h"

namespace assay {
namespace {

using Figure = std::optional<double>;
using P = const LoadPoint&;

constexpr std::array kLatencyNames = {"ttft", "tpot", "itl", "e2e", "send_lag"};

Figure ratio(Figure above, Figure below) {
  return above && below && *below > 0 ? Figure(*above / *below) : std::nullopt;
}

template <class Term>
double sum_over(P point, Term term) {
  double sum = 0;
  for (const RequestTiming& timing : point.timings) sum += static_cast<double>(std::invoke(term, timing));
  return sum;
}

// Of the requests that succeeded.
double tokens(P point, size_t RequestTiming::*count) {
  return sum_over(point, [&](const RequestTiming& timing) { return timing.failed() ? 0 : timing.*count; });
}

double prompt_tokens(P point) { return tokens(point, &RequestTiming::prompt_tokens); }
double output_tokens(P point) { return tokens(point, &RequestTiming::output_tokens); }
double requests(P point) { return static_cast<double>(point.timings.size()); }
double errors(P point) { return sum_over(point, &RequestTiming::failed); }
double successes(P point) { return requests(point) - errors(point); }

double good_requests(P point) {
  return sum_over(point, [&](const RequestTiming& timing) { return is_good(timing, point.load.slo); });
}

// From outside, a request that waits looks like one whose prompt is being read.
double end_of_wait(const RequestTiming& timing) {
  return timing.failed() ? timing.last_token : timing.first_token;
}

double seconds_waited(P point) {
  return sum_over(point, [](const RequestTiming& timing) { return end_of_wait(timing) - timing.scheduled; });
}

template <class Start, class End>
double most_at_once(P point, Start start, End end) {
  std::vector<std::pair<double, int>> changes;  // sorted, an end comes before a start at the same time
  for (const RequestTiming& timing : point.timings) {
    changes.emplace_back(std::invoke(start, timing), 1);
    changes.emplace_back(std::invoke(end, timing), -1);
  }
  std::ranges::sort(changes);
  int now = 0;
  int most = 0;
  for (const auto& [time, change] : changes) most = std::max(most, now += change);
  return most;
}

Figure cost_per_million(P point, double tokens) {
  const Figure price = point.resources.price_per_hour;
  return price ? ratio(*price * point.seconds() / 3600, tokens / 1e6) : std::nullopt;
}

std::vector<LoadFigure> latency_figures() {
  std::vector<LoadFigure> figures;
  for (size_t i = 0; i < kLatencyNames.size(); ++i) {
    const auto latency = static_cast<Latency>(i);
    for (const double percent : {50, 95, 99}) {
      const auto of = [=](P point) {
        std::vector<double> samples = samples_of(point, latency);
        return samples.empty() ? std::nullopt : Figure(percentile(std::move(samples), percent));
      };
      figures.push_back(
          {fmt::format("{}_p{:.0f}_ms", kLatencyNames[i], percent), true, of, latency, percent});
    }
  }
  return figures;
}

std::vector<LoadFigure> other_figures() {
  constexpr bool kLower = true;
  constexpr bool kHigher = false;
  using T = RequestTiming;
  return {
      {"prompt_tokens_per_s", kHigher, [](P p) { return ratio(prompt_tokens(p), p.seconds()); }},
      {"output_tokens_per_s", kHigher, [](P p) { return ratio(output_tokens(p), p.seconds()); }},
      {"requests_per_s", kHigher, [](P p) { return ratio(successes(p), p.seconds()); }},
      {"goodput_per_s", kHigher, [](P p) { return ratio(good_requests(p), p.seconds()); }},
      {"slo_attainment", kHigher,
       [](P p) { return p.load.slo.has_limits() ? ratio(good_requests(p), requests(p)) : std::nullopt; }},
      {"errors", kLower, errors},
      {"error_rate", kLower, [](P p) { return ratio(errors(p), requests(p)); }},
      {"prompt_tokens_mean", kHigher, [](P p) { return ratio(prompt_tokens(p), successes(p)); }},
      {"output_tokens_mean", kHigher, [](P p) { return ratio(output_tokens(p), successes(p)); }},
      {"queue_depth_mean", kLower, [](P p) { return ratio(seconds_waited(p), p.seconds()); }},
      {"queue_depth_max", kLower, [](P p) { return most_at_once(p, &T::scheduled, end_of_wait); }},
      {"streams_max", kLower, [](P p) { return most_at_once(p, &T::sent, &T::last_token); }},
      {"tokens_drafted", kLower, [](P p) { return p.resources.tokens_drafted; }},
      {"tokens_accepted", kHigher, [](P p) { return p.resources.tokens_accepted; }},
      {"acceptance_rate", kHigher,
       [](P p) { return ratio(p.resources.tokens_accepted, p.resources.tokens_drafted); }},
      {"peak_memory_bytes", kLower, [](P p) { return p.resources.peak_memory_bytes; }},
      {"gpu_peak_memory_bytes", kLower, [](P p) { return p.resources.gpu_peak_memory_bytes; }},
      {"gpu_utilization", kHigher, [](P p) { return p.resources.gpu_utilization; }},
      {"gpu_energy_joules", kLower, [](P p) { return p.resources.gpu_energy_joules; }},
      {"gpu_power_watts", kLower, [](P p) { return ratio(p.resources.gpu_energy_joules, p.seconds()); }},
      {"joules_per_output_token", kLower,
       [](P p) { return ratio(p.resources.gpu_energy_joules, output_tokens(p)); }},
      {"cost_per_million_output_tokens", kLower, [](P p) { return cost_per_million(p, output_tokens(p)); }},
      {"cost_per_million_tokens", kLower,
       [](P p) { return cost_per_million(p, prompt_tokens(p) + output_tokens(p)); }},
  };
}

}  // namespace

std::vector<double> samples_of(const RequestTiming& timing, Latency latency) {
  if (timing.failed()) return {};
  const double decoding = timing.last_token - timing.first_token;
  switch (latency) {
    case Latency::ttft: return {1000 * (timing.first_token - timing.scheduled)};
    case Latency::e2e: return {1000 * (timing.last_token - timing.scheduled)};
    case Latency::send_lag: return {1000 * (timing.sent - timing.scheduled)};
    case Latency::itl: return timing.gaps_ms;
    case Latency::tpot: break;
  }
  // A reply that came in one piece says nothing of its pace.
  if (timing.output_tokens < 2 || decoding <= 0) return {};
  return {1000 * decoding / static_cast<double>(timing.output_tokens - 1)};
}

std::vector<double> samples_of(const LoadPoint& point, Latency latency) {
  std::vector<double> samples;
  for (const RequestTiming& timing : point.timings)
    std::ranges::copy(samples_of(timing, latency), std::back_inserter(samples));
  return samples;
}

bool is_good(const RequestTiming& timing, const Slo& slo) {
  const auto within = [&](Latency latency, Figure limit) {
    const std::vector<double> samples = samples_of(timing, latency);
    return !limit || samples.empty() || samples.front() <= *limit;
  };
  return !timing.failed() && within(Latency::ttft, slo.ttft_ms) && within(Latency::tpot, slo.tpot_ms) &&
         within(Latency::e2e, slo.e2e_ms);
}

bool meets_slo(const LoadPoint& point) {
  return good_requests(point) / requests(point) >= point.load.slo.share;
}

std::span<const LoadFigure> load_figures() {
  static const std::vector<LoadFigure> all = [] {
    std::vector<LoadFigure> figures = latency_figures();
    std::ranges::move(other_figures(), std::back_inserter(figures));
    return figures;
  }();
  return all;
}

const LoadFigure* find_load_figure(std::string_view name) {
  const auto found = std::ranges::find(load_figures(), name, &LoadFigure::name);
  return found == load_figures().end() ? nullptr : &*found;
}

std::optional<double> figure_of(const LoadPoint& point, std::string_view name) {
  const LoadFigure* figure = find_load_figure(name);
  if (figure == nullptr) throw std::invalid_argument(fmt::format("a load has no figure {}", name));
  return figure->of(point);
}

std::optional<Interval> interval_of(const LoadPoint& point, const LoadFigure& figure, double confidence) {
  if (!figure.latency) return std::nullopt;
  std::vector<double> samples = samples_of(point, *figure.latency);
  if (samples.empty()) return std::nullopt;
  return quantile_interval(std::move(samples), figure.percent / 100, confidence);
}

}  // namespace assay

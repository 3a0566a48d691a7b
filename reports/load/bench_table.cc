#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "reports/load/bench.h"
#include "reports/load/figures.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

std::string shown(std::optional<double> value) {
  if (!value) return "-";
  if (*value == std::floor(*value) && *value < 1e15) return with_commas(static_cast<int64_t>(*value));
  return *value < 1 ? fmt::format("{:.3g}", *value) : fmt::format("{:.2f}", *value);
}

std::string shown(const Interval& interval) {
  if (std::isinf(interval.low)) return std::isinf(interval.high) ? "-" : "at most " + shown(interval.high);
  if (std::isinf(interval.high)) return "at least " + shown(interval.low);
  return shown(interval.low) + " to " + shown(interval.high);
}

std::string title_of(const Load& load) {
  return fmt::format("{}{} + {} tokens, {}", load.name.empty() ? "" : label(load.name) + ": ",
                     load.prompt_tokens == 0 ? label(load.prompts) : std::to_string(load.prompt_tokens),
                     load.output_tokens, pace_of(load));
}

std::string every_figure(const LoadPoint& point) {
  std::vector<TableLine> lines = {{"figure", "value", "95% interval"}};
  for (const LoadFigure& figure : load_figures()) {
    const std::optional<double> value = figure.of(point);
    const std::optional<Interval> interval = interval_of(point, figure);
    // Without a rate, a request is due when it is sent.
    if (!value || (figure.latency == Latency::send_lag && !point.load.rate)) continue;
    lines.push_back({figure.name, shown(value), interval ? shown(*interval) : "-"});
  }
  return fmt::format("{}; {} requests in {:.2f} s\n{}", title_of(point.load), point.timings.size(),
                     point.seconds(), align(lines, 1));
}

std::string curve(const std::vector<LoadPoint>& points) {
  constexpr std::array<std::pair<const char*, const char*>, 11> kColumns = {
      {{"TTFT p50", "ttft_p50_ms"},
       {"p99", "ttft_p99_ms"},
       {"TPOT p50", "tpot_p50_ms"},
       {"p99", "tpot_p99_ms"},
       {"tokens/s", "output_tokens_per_s"},
       {"requests/s", "requests_per_s"},
       {"drafts accepted", "acceptance_rate"},
       {"within SLO", "slo_attainment"},
       {"errors", "errors"},
       {"J/token", "joules_per_output_token"},
       {"cost/M tokens", "cost_per_million_output_tokens"}}};
  std::vector<TableLine> lines = {{"load (times in ms)"}};
  for (const LoadPoint& point : points) lines.push_back({title_of(point.load)});
  for (const auto& [heading, name] : kColumns) {
    TableLine column = {heading};
    for (const LoadPoint& point : points) column.push_back(shown(figure_of(point, name)));
    if (std::ranges::count(column, "-") == std::ssize(points)) continue;
    for (size_t i = 0; i < lines.size(); ++i) lines[i].push_back(column[i]);
  }
  return align(lines, 1);
}

}  // namespace

std::string outcome_of(const RateSearch& search) {
  const std::string name = search.load.empty() ? "" : " of " + label(search.load);
  if (!search.max_rate) return fmt::format("No rate that was tried meets the SLO{}.", name);
  if (search.failing_rate) {
    return fmt::format("The highest rate within the SLO{} is {:.4g} requests/s; {:.4g} is too high.", name,
                       *search.max_rate, *search.failing_rate);
  }
  return fmt::format(
      "The SLO{} holds even with all requests at once, so they are too few to find the highest rate: send "
      "more.",
      name);
}

std::string bench_table(const Bench& bench) {
  std::string text = bench.points.size() == 1 ? every_figure(bench.points.front()) : curve(bench.points);
  for (const RateSearch& search : bench.searches) text += outcome_of(search) + "\n";
  if (!bench.native_speed)
    text +=
        "This speed is not native: the device only imitates the precision, so the timings say nothing of "
        "it.\n";
  return text;
}

}  // namespace assay

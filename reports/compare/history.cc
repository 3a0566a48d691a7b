#include "reports/compare/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "metrics/paired/holm.h"
#include "reports/compare/comparison.h"
#include "reports/run/summary.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

bool is_significantly_worse(const Metric& metric, const Difference& difference,
                            std::optional<double> p_value) {
  return p_value.value_or(1) < kSignificant &&
         (metric.gains_by_falling(difference.baseline, difference.candidate) ? difference.delta > 0
                                                                             : difference.delta < 0);
}

HistoryPoint point_of(size_t run, const SuiteRun& suite, const Metric& metric) {
  const Value& entry = *suite.entry.find("metrics")->find(metric.name);
  const Value* value = entry.find("value");
  HistoryPoint point{run, value != nullptr && value->is_number() ? value->number() : NAN};
  const Value* ends = entry.find("ci95");
  if (ends != nullptr && ends->is_list() && std::ranges::count_if(ends->list(), &Value::is_number) == 2 &&
      ends->list().size() == 2)
    point.ci95 = {ends->list()[0].number(), ends->list()[1].number()};
  return point;
}

Difference difference_between(const Run& earlier, const Run& later, const Trend& trend) {
  const SuiteRun& before = *earlier.find_suite(trend.suite);
  const SuiteRun& after = *later.find_suite(trend.suite);
  const std::optional<Metric> metric = shared_metric(*before.find_metric(trend.metric.name), after);
  return difference_of(metric ? sample_of(*metric, pair_items(before, after).pairs) : PairedSample());
}

void add_steps(Trend& trend, std::span<const Run> runs) {
  for (size_t i = 1; i < trend.points.size(); ++i) {
    HistoryPoint& point = trend.points[i];
    const Run& before = runs[trend.points[i - 1].run];
    if (const std::vector<Change> obstacles = obstacles_between(before, runs[point.run], trend.suite);
        !obstacles.empty()) {
      point.break_reason = to_string(obstacles.front());
    } else if (const Difference step = difference_between(before, runs[point.run], trend); step.items > 0) {
      point.step = step;
    } else {
      point.break_reason = "the two runs have no item in common";
    }
  }
}

// The last run against each before it, as far back as they can be compared. Holm's correction pays for the
// many looks.
std::optional<Decline> find_decline(const Trend& trend, std::span<const Run> runs) {
  std::vector<Decline> looks;
  std::vector<std::optional<double>> p_values;
  bool is_slow = true;
  for (size_t i = trend.points.size() - 1; i > 0; --i) {
    const std::optional<Difference>& step = trend.points[i].step;
    if (!step) break;
    is_slow &= !is_significantly_worse(trend.metric, *step, step->p_value);
    const size_t since = trend.points[i - 1].run;
    looks.push_back({since, difference_between(runs[since], runs[trend.points.back().run], trend), is_slow});
    p_values.push_back(looks.back().difference.p_value);
  }
  p_values = holm_adjusted(std::move(p_values));
  std::optional<Decline> largest;
  for (size_t i = 0; i < looks.size(); ++i) {
    if (!is_significantly_worse(trend.metric, looks[i].difference, p_values[i])) continue;
    if (!largest || std::abs(looks[i].difference.delta) > std::abs(largest->difference.delta))
      largest = looks[i];
  }
  return largest;
}

Value describe(const Trend& trend) {
  Value::List points;
  for (const HistoryPoint& point : trend.points) {
    points.emplace_back(
        Value::Map{{"run", point.run},
                   {"value", point.value},
                   {"ci95", to_value(point.ci95)},
                   {"step", point.step ? to_value(*point.step) : Value()},
                   {"break", point.break_reason.empty() ? Value() : Value(point.break_reason)}});
  }
  Value decline;
  if (const auto& found = trend.decline)
    decline = Value::Map{
        {"since", found->since}, {"slow", found->is_slow}, {"difference", to_value(found->difference)}};
  return Value::Map{{"suite", trend.suite},
                    {"metric", trend.metric.name},
                    {"points", std::move(points)},
                    {"decline", decline}};
}

}  // namespace

History history_of(std::span<const Run> runs) {
  History history{runs};
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const SuiteRun& suite : runs[run].suites) {
      for (const Metric& metric : suite.metrics) {
        auto trend = std::ranges::find_if(history.trends, [&](const Trend& each) {
          return each.suite == suite.name && each.metric.name == metric.name;
        });
        if (trend == history.trends.end()) trend = history.trends.insert(trend, {suite.name, metric});
        trend->points.push_back(point_of(run, suite, metric));
      }
    }
  }
  for (Trend& trend : history.trends) {
    add_steps(trend, runs);
    trend.decline = find_decline(trend, runs);
  }
  return history;
}

std::string history_table(const History& history) {
  std::vector<TableLine> lines = {{"suite", "metric", "trend", "first", "last", "runs"}};
  for (const Trend& trend : history.trends) {
    std::string course = "no decline";
    if (trend.points.size() < 2 || !trend.points.back().step) course = "nothing to compare with";
    if (const auto& decline = trend.decline)
      course = fmt::format("{} since {}", decline->is_slow ? "slow decline" : "decline",
                           label(history.runs[decline->since].folder));
    lines.push_back({label(trend.suite), label(trend.metric.name), course, figure(trend.points.front().value),
                     figure(trend.points.back().value), std::to_string(trend.points.size())});
  }
  return align(lines, 3);
}

Value to_value(const History& history) {
  Value::List runs;
  for (const Run& run : history.runs) runs.emplace_back(name_of(run));
  Value::List trends;
  for (const Trend& trend : history.trends) trends.push_back(describe(trend));
  return Value::Map{{"format", kRunFormat}, {"runs", std::move(runs)}, {"trends", std::move(trends)}};
}

}  // namespace assay

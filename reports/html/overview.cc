#include "reports/html/overview.h"

#include "reports/html/run_command.h"

namespace assay {
namespace {

using Map = Value::Map;

// The overloads are members, so that each can use any other.
struct View {
  template <class T>
  static Value of(const std::optional<T>& value) {
    return value ? of(*value) : Value();
  }

  template <class Range>
  static Value list(const Range& range) {
    Value::List values;
    for (const auto& element : range) values.push_back(of(element));
    return values;
  }

  static Value of(std::convertible_to<Value> auto value) { return value; }
  static Value of(const Difference& difference) { return to_value(difference); }
  static Value of(const Interval& interval) { return Value::List{interval.low, interval.high}; }

  static Value of(const Metric& metric) {
    return Map{{"name", metric.name},
               {"lower_is_better", metric.lower_is_better},
               {"neutral", of(metric.neutral)},
               {"is_mean", is_mean(metric.aggregation)},
               {"is_binary", metric.aggregation == Aggregation::proportion},
               {"range", metric.is_bounded() ? of(metric.range) : Value()}};
  }

  static Value of(const SuiteRun& suite) {
    return Map{{"name", suite.name}, {"metrics", list(suite.metrics)}, {"entry", suite.entry}};
  }

  static Value of(const Run& run) {
    Map description = run.description.map();
    std::erase_if(description, [](const auto& member) { return member.first == "suites"; });
    return Map{{"folder", run.folder},
               {"model", run.model()},
               {"command", of(run_command(run.description))},
               {"description", std::move(description)},
               {"suites", list(run.suites)}};
  }

  static Value of(const Change& change) {
    return Map{{"what", change.what}, {"baseline", change.baseline}, {"candidate", change.candidate}};
  }

  static Value of(const SliceDifference& slice) {
    return Map{{"kind", slice.kind},
               {"value", slice.value},
               {"difference", of(slice.difference)},
               {"holm_p_value", of(slice.holm_p_value)}};
  }

  static Value of(const Comparison& comparison) {
    Value::List scores;
    for (const SuiteComparison& suite : comparison.suites) {
      for (const auto& [metric, whole, slices] : suite.metrics) {
        scores.emplace_back(Map{{"suite", suite.name()},
                                {"metric", of(metric)},
                                {"difference", of(whole)},
                                {"slices", list(slices)}});
      }
    }
    return Map{{"changes", list(comparison.changes)},
               {"warnings", list(warnings_of(comparison))},
               {"scores", std::move(scores)}};
  }

  static Value of(const Finding& finding) {
    return Map{{"slice", finding.slice},
               {"decision", name_of(finding.decision)},
               {"reason", finding.reason},
               {"difference", of(finding.difference)},
               {"bounds", of(finding.bounds)},
               {"stopped_early", finding.stopped_early},
               {"value_bounds", of(finding.value_bounds)},
               {"drift", of(finding.drift)},
               {"drift_bounds", of(finding.drift_bounds)},
               {"ratio", of(finding.ratio)},
               {"ratio_bounds", of(finding.ratio_bounds)}};
  }

  static Value of(const CheckResult& result) {
    const Check& check = result.check;
    return Map{{"name", check.name()},
               {"demand", check.demand()},
               {"suite", check.suite},
               {"metric", check.metric},
               {"slice_kind", check.slice_kind},
               {"max_drop", of(check.max_drop)},
               {"max_rise", of(check.max_rise)},
               {"advisory", check.advisory},
               {"finding", of(result.finding)},
               {"slices", list(result.slices)},
               {"kind", name_of(check.kind)},
               {"min", of(check.min)},
               {"max", of(check.max)},
               {"min_ratio", of(check.min_ratio)},
               {"max_ratio", of(check.max_ratio)}};
  }

  static Value of(const CanaryAccount& canary) {
    return Map{
        {"seed", canary.seed}, {"items_run", canary.items_run}, {"items_planned", canary.items_planned}};
  }

  static Value of(const Verdict& verdict) {
    return Map{{"decision", name_of(verdict.decision)}, {"policy_file", verdict.policy_file},
               {"confidence", verdict.confidence},      {"checks", list(verdict.checks)},
               {"canary", of(verdict.canary)},          {"baseline", verdict.baseline.model},
               {"candidate", verdict.candidate.model},  {"changes", list(verdict.changes)},
               {"warnings", list(verdict.warnings)}};
  }

  static Value of(const HistoryPoint& point) {
    return Map{{"run", point.run},
               {"value", point.value},
               {"ci95", of(point.ci95)},
               {"step", of(point.step)},
               {"break_reason", point.break_reason}};
  }

  static Value of(const Decline& decline) {
    return Map{
        {"since", decline.since}, {"difference", of(decline.difference)}, {"is_slow", decline.is_slow}};
  }

  static Value of(const Trend& trend) {
    return Map{{"suite", trend.suite},
               {"metric", of(trend.metric)},
               {"points", list(trend.points)},
               {"decline", of(trend.decline)}};
  }
};

}  // namespace

Value overview_of(const Run& run) { return Map{{"kind", "run"}, {"runs", Value::List{View::of(run)}}}; }

Value overview_of(std::span<const Comparison> comparisons, const Verdict* verdict) {
  if (comparisons.empty())
    return Map{{"kind", "gate"}, {"runs", Value::List()}, {"verdict", View::of(*verdict)}};
  Value::List runs = {View::of(*comparisons.front().baseline)};
  for (const Comparison& comparison : comparisons) runs.push_back(View::of(*comparison.candidate));
  return Map{{"kind", "comparison"},
             {"runs", std::move(runs)},
             {"comparisons", View::list(comparisons)},
             {"verdict", verdict ? View::of(*verdict) : Value()}};
}

Value overview_of(const History& history) {
  return Map{{"kind", "history"}, {"runs", View::list(history.runs)}, {"trends", View::list(history.trends)}};
}

}  // namespace assay

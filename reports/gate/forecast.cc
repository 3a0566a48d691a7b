#include "reports/gate/forecast.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "reports/export/escape.h"
#include "reports/gate/disparity_check.h"
#include "reports/gate/limits.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

std::map<std::string, size_t> slice_sizes(const SuiteRun& suite, const Metric& metric,
                                          const std::string& kind) {
  std::map<std::string, size_t> sizes;
  for (const ItemRecord& item : suite.items) {
    if (const std::string* value = slice_of(item, kind); value != nullptr && !item.is_exempt_from(metric))
      ++sizes[*value];
  }
  return sizes;
}

std::optional<std::string> smallest_slice(const SuiteRun& suite, const Metric& metric,
                                          const std::string& kind) {
  const std::map<std::string, size_t> sizes = slice_sizes(suite, metric, kind);
  if (sizes.empty()) return std::nullopt;
  return std::ranges::min_element(sizes, {}, [](const auto& slice) { return slice.second; })->first;
}

std::string why_slice_is_empty(const Check& check, const Metric& metric, const SuiteRun& suite) {
  if (!check.slice_value) return "";
  const std::map<std::string, size_t> sizes = slice_sizes(suite, metric, check.slice_kind);
  if (sizes.empty() || sizes.contains(*check.slice_value)) return "";
  std::vector<std::string> known;
  known.reserve(sizes.size());
  for (const auto& [value, size] : sizes) known.push_back(escape::printable(value));
  return "The baseline has no item in that slice. " + suggest(*check.slice_value, known);
}

// A limit may be meant so, but more likely the metric's direction was mistaken.
std::string why_toothless(const Check& check, const Metric& metric) {
  if (metric.neutral) {
    if (check.is_relative() || (check.min && check.max)) return "";
    return fmt::format("It guards one side only, and this score is best at {}. Give it both min and max.",
                       *metric.neutral);
  }
  const bool guards =
      metric.lower_is_better
          ? check.max_rise || (check.max && (is_loss(metric.aggregation) || *check.max < metric.range.high))
          : check.max_drop || (check.min && *check.min > metric.range.low);
  if (guards || check.max_new_failures) return "";
  return fmt::format("It passes however bad the candidate is, since {} is better. Did you mean {}?",
                     metric.lower_is_better ? "lower" : "higher",
                     metric.lower_is_better ? "max_rise or max" : "max_drop or min");
}

// Against itself for a margin, and with perfect scores for a limit on the value.
std::string why_hopeless(const Check& check, const Metric& metric, const SuiteRun& suite, double confidence) {
  std::vector<ItemPair> pairs;
  for (const ItemRecord& item : suite.items) {
    if (check.covers(item)) pairs.push_back({&item, &item});
  }
  PairedSample sample = sample_of(metric, pairs);
  const auto shortfall = [&](const Check& part, const char* even_if) -> std::string {
    const Finding best = test_limits(part, sample, sample, confidence);
    if (best.decision == Decision::pass) return "";
    const std::string remedy =
        best.items_needed
            ? fmt::format("It needs about {}.", with_commas(static_cast<int64_t>(*best.items_needed)))
            : "Loosen its limit, or use max_new_failures.";
    return fmt::format("It cannot pass on {} items, even if {}. {}",
                       with_commas(static_cast<int64_t>(sample.size())), even_if, remedy);
  };
  if (check.max_drop || check.max_rise) {
    if (std::string why =
            shortfall({.max_drop = check.max_drop, .max_rise = check.max_rise}, "no item changes");
        !why.empty())
      return why;
  }
  if (check.min.has_value() == check.max.has_value() || !is_mean(metric.aggregation) || !metric.is_bounded())
    return "";
  std::ranges::fill(sample.candidate, Observation{check.min ? metric.range.high : metric.range.low});
  return shortfall({.min = check.min, .max = check.max}, "every score is perfect");
}

}  // namespace

std::optional<Metric> scale_of(const Check& check, const SuiteRun& suite) {
  if (const auto disparity = disparity_in(check, suite)) return disparity->scale();
  const Metric* metric = check.attribute.empty() ? suite.find_metric(check.metric) : nullptr;
  return metric != nullptr ? std::optional(*metric) : std::nullopt;
}

std::string what_is_lacking(const Check& check, const Run& run, std::string_view role) {
  std::vector<std::string> known;
  const SuiteRun* suite = run.find_suite(check.suite);
  if (suite == nullptr) {
    for (const SuiteRun& each : run.suites) known.push_back(each.name);
    return fmt::format("The {} has no suite {}. {}", role, excerpt(check.suite), suggest(check.suite, known));
  }
  if (scale_of(check, *suite)) return "";
  for (const Metric& each : suite->metrics) known.push_back(each.name);
  if (!attributes_to_check(check, *suite).empty()) {
    if (!check.attribute.empty()) known.clear();
    for (const Disparity& each : disparities_of(suite->metrics)) known.push_back(each.name);
  }
  return fmt::format("The {} has no metric {}. {}", role, excerpt(check.metric),
                     suggest(check.metric, known));
}

void expect_it_can_fail(const Check& check, const Metric& metric) {
  const Interval range = is_loss(metric.aggregation) ? Interval{0, HUGE_VAL} : metric.range;
  const double margin = std::max(check.max_drop.value_or(0), check.max_rise.value_or(0));
  const auto is_outside = [&](std::optional<double> limit) {
    return limit && (*limit < range.low || *limit > range.high);
  };
  if (margin < range.high - range.low && !is_outside(check.min) && !is_outside(check.max)) return;
  throw bad_input(check.place,
                  fmt::format("{} runs from {} to {}, so this limit means nothing", excerpt(metric.name),
                              range.low, range.high),
                  "Give it in the metric's own units: one point of accuracy is 0.01.");
}

double confidence_for(const Check& check, const Policy& policy, const Canary* canary) {
  // The other half of α went on the chance to stop early.
  return canary != nullptr && canary->watch_of(check) != nullptr ? (1 + policy.confidence) / 2
                                                                 : policy.confidence;
}

std::vector<std::string> futile_checks(const Policy& policy, const Run& baseline, const Canary* canary) {
  std::vector<std::string> sentences;
  for (const Check& check : policy.checks) {
    if (check.kind != CheckKind::suite) continue;
    Check tried = check;
    std::string why = what_is_lacking(check, baseline, "baseline");
    if (why.empty()) {
      const SuiteRun& suite = *baseline.find_suite(check.suite);
      const Metric metric = scale_of(check, suite).value_or(Metric());
      expect_it_can_fail(check, metric);
      if (check.is_on_each_slice()) tried.slice_value = smallest_slice(suite, metric, check.slice_kind);
      why = why_slice_is_empty(check, metric, suite);
      if (why.empty()) why = why_toothless(check, metric);
      if (why.empty() && !disparity_in(check, suite))
        why = why_hopeless(tried, metric, suite, confidence_for(check, policy, canary));
      if (const Value* caution = suite.entry.find("caution");
          why.empty() && !check.advisory && caution != nullptr && caution->is_text())
        why = escape::printable(caution->text());
    }
    if (!why.empty())
      sentences.push_back(fmt::format("{}: {}: {}", to_string(check.place), label(tried.name()), why));
  }
  return sentences;
}

}  // namespace assay

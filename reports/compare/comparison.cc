#include "reports/compare/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "metrics/paired/holm.h"
#include "reports/run/text_table.h"

namespace assay {
namespace {

using Slices = std::map<std::pair<std::string, std::string>, std::vector<ItemPair>>;

Slices slices_of(const std::vector<ItemPair>& pairs) {
  Slices slices;
  for (const ItemPair& pair : pairs) {
    for (const auto& slice : sliced_side(pair).slices) slices[slice].push_back(pair);
  }
  // One that is the whole suite says nothing new.
  std::erase_if(slices, [&](const auto& slice) { return slice.second.size() == pairs.size(); });
  return slices;
}

MetricComparison compare_metric(const Metric& metric, const std::vector<ItemPair>& pairs,
                                const Slices& slices) {
  MetricComparison result{metric, difference_of(sample_of(metric, pairs))};
  std::vector<std::optional<double>> p_values;
  for (const auto& [name, members] : slices) {
    const Difference difference = difference_of(sample_of(metric, members));
    if (difference.items == 0) continue;
    result.slices.push_back({name.first, name.second, difference});
    p_values.push_back(difference.p_value);
  }
  p_values = holm_adjusted(std::move(p_values));
  for (size_t i = 0; i < p_values.size(); ++i) result.slices[i].holm_p_value = p_values[i];
  std::ranges::stable_sort(result.slices, {}, [&](const SliceDifference& slice) {
    const Difference& own = slice.difference;
    if (std::isnan(own.delta)) return HUGE_VAL;
    return metric.gains_by_falling(own.baseline, own.candidate) ? -own.delta : own.delta;
  });
  return result;
}

SuiteComparison compare_suite(const SuiteRun& baseline, const SuiteRun& candidate) {
  SuiteComparison suite{&baseline, &candidate, pair_items(baseline, candidate)};
  const Slices slices = slices_of(suite.pairing.pairs);
  for (const Metric& metric : baseline.metrics) {
    if (const auto shared = shared_metric(metric, candidate)) {
      suite.metrics.push_back(compare_metric(*shared, suite.pairing.pairs, slices));
    } else {
      suite.missing_metrics.push_back(metric.name);
    }
  }
  return suite;
}

std::string some_ids(const std::vector<const ItemRecord*>& items) {
  constexpr size_t kShown = 3;
  std::vector<std::string> ids;
  for (const ItemRecord* item : std::span(items).first(std::min(kShown, items.size())))
    ids.push_back(excerpt(item->id));
  return join(ids, ", ") + (items.size() > kShown ? ", ..." : "");
}

}  // namespace

void expect_comparable(const Run& baseline, const Run& candidate) {
  std::vector<std::string> obstacles;
  for (const SuiteRun& suite : baseline.suites) {
    if (candidate.find_suite(suite.name) == nullptr) continue;
    for (const Change& change : obstacles_between(baseline, candidate, suite.name))
      obstacles.push_back(to_string(change));
  }
  if (obstacles.empty()) return;
  throw bad_input(
      {candidate.folder},
      fmt::format("it was not measured as {} was:\n  {}", baseline.folder, join(obstacles, "\n  ")),
      "Run both with the same shots, scorers and judge.");
}

Comparison compare(const Run& baseline, const Run& candidate) {
  expect_comparable(baseline, candidate);
  Comparison comparison{&baseline, &candidate, changes_between(baseline, candidate)};
  for (const SuiteRun& suite : baseline.suites) {
    if (const SuiteRun* other = candidate.find_suite(suite.name)) {
      comparison.suites.push_back(compare_suite(suite, *other));
    } else {
      comparison.missing_suites.push_back(suite.name);
    }
  }
  for (const SuiteRun& suite : candidate.suites) {
    if (baseline.find_suite(suite.name) == nullptr) comparison.added_suites.push_back(suite.name);
  }
  return comparison;
}

void remove_text(Comparison& comparison, Run& baseline, Run& candidate) {
  remove_text(baseline);
  remove_text(candidate);
  comparison.changes = changes_between(baseline, candidate);
}

std::vector<std::string> warnings_of(const Comparison& comparison) {
  std::vector<std::string> warnings;
  warnings.reserve(comparison.missing_suites.size());
  for (const std::string& suite : comparison.missing_suites)
    warnings.push_back(fmt::format("The candidate lacks the suite {}.", label(suite)));
  for (const SuiteComparison& suite : comparison.suites) {
    const std::string name = label(suite.name());
    for (const std::string& metric : suite.missing_metrics)
      warnings.push_back(fmt::format("The candidate lacks the metric {} of {}.", label(metric), name));
    const Pairing& pairing = suite.pairing;
    for (const auto& [items, fate] : {std::pair(&pairing.removed, "removed"),
                                      {&pairing.changed, "changed"},
                                      {&pairing.failed, "lost to an error"},
                                      {&pairing.added, "added"}}) {
      if (items->empty()) continue;
      warnings.push_back(fmt::format("In {}, {} {} {}, and not compared: {}", name,
                                     with_commas(std::ssize(*items)),
                                     items->size() == 1 ? "item was" : "items were", fate, some_ids(*items)));
    }
  }
  std::vector<std::string> noise;
  for (const Change& change : comparison.changes) {
    if (change.is_noise) noise.push_back(change.what);
  }
  if (!noise.empty())
    warnings.push_back("The runs differ in " + join(noise, ", ") +
                       ", which changes last bits and so may flip a close call.");
  return warnings;
}

}  // namespace assay
